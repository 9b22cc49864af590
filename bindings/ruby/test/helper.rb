# frozen_string_literal: true

# tests/test_ruby.py runs these files, in a folder where it has put the logs that they name.
require "minitest/autorun"
require "weir"

TRACED = File.expand_path("../../../tests/fixtures/traced-1.darshan", __dir__)

# Everything that can be read from a log.
def contents(log)
  { records: log.flat_map(&:to_a), detail: log.flat_map { |mod| mod.each_detail.to_a },
    events: log.each_event.to_a, summary: log.summary,
    tables: Weir::Table::TOPICS.map { |topic| log.table(topic).rows } }
end
