# frozen_string_literal: true

# Holds the gem against the weir command, on the logs that the file "logs" lists.
require "open3"
require_relative "helper"

class Agreement < Minitest::Test
  ROW_KEYS = %i[module rank id name mount file_system incomplete process].freeze
  EVENT_KEYS = %i[rank name host operation offset length start end process function within].freeze

  File.readlines("logs", chomp: true).each do |path|
    define_method("test_#{File.basename(path)}") do
      Weir.open(path) do |log|
        check_job(log)
        check_records(log)
        check_events(log) if log.trace?
        check_analysis(log)
      end
    end
  end

  private

  def weir(*arguments)
    output, errors, status = Open3.capture3(ENV.fetch("TEST_WEIR"), *arguments)
    assert status.success?, errors
    output.force_encoding("UTF-8")
  end

  def parse(text) = JSON.parse(text, symbolize_names: true, max_nesting: false)
  def dump(log, *options) = weir("dump", "--format", "json", *options, log.name).lines.map { |line| parse(line) }

  # The command escapes bytes that are not UTF-8, prints ids as text, rounds, and has null for unknown.
  def same?(theirs, ours)
    return true if theirs == ours

    case theirs
    when nil then unknown?(ours)
    when String then theirs == ours.to_s.dup.force_encoding("UTF-8").scrub { |bytes| bytes.dump[1..-2].downcase }
    when Numeric then ours.is_a?(Float) && (theirs - ours).abs <= 1e-9 + (theirs.abs * 1e-14)
    when Array then theirs.size == ours.size && theirs.zip(ours).all? { |pair| same?(*pair) }
    when Hash then theirs.keys == ours.keys && same?(theirs.values, ours.values)
    end
  end

  def unknown?(value) = value.is_a?(Numeric) ? value <= 0 || !value.finite? : value == ""

  def assert_same_values(theirs, ours)
    assert same?(theirs, ours), -> { "the command has\n#{theirs}\nand the gem has\n#{ours}" }
  end

  def check_job(log)
    header = weir("dump", "--module", "NONE", log.name).lines(chomp: true)
    { "darshan log version" => log.version, "uid" => log.uid, "jobid" => log.job_id, "nprocs" => log.nprocs,
      "start_time" => log.start_time.to_i, "end_time" => log.end_time.to_i }.each do |key, value|
      assert_includes header, "# #{key}: #{value}"
    end
    assert_equal log.mount_points.map { |mount| "# mount entry:\t#{mount[:path]}\t#{mount[:type]}" },
                 header.grep(/^# mount entry/)
    log.metadata.each { |key, value| assert_includes header, "# metadata: #{key} = #{value}" }
  end

  def check_records(log)
    rows = dump(log, "--detail")
    ours = log.select { |mod| mod.readable? && !mod.name.start_with?("DXT") }.flat_map do |mod|
      (mod.each_record + mod.each_detail).map { |record| [mod, record] }
    end
    assert_equal rows.size, ours.size
    rows.zip(ours) { |row, (mod, record)| check_record(row, mod, record) }
  end

  def check_record(row, mod, record)
    mount = record.mount_point || {}
    assert_same_values row.values_at(*ROW_KEYS), [mod.name, record.rank, record.id, record.name, mount[:path],
                                                  mount[:type], mod.partial?, record.process]
    assert_same_values row.except(*ROW_KEYS), record.to_h.except(*ROW_KEYS)
  end

  # Only Weir's own trace is dumped with its functions.
  def check_events(log)
    rows = dump(log, "--dxt")
    keys = EVENT_KEYS.select { |key| rows.empty? || rows.first.key?(key) }
    events = log.each_event.to_a
    assert_equal rows.size, events.size
    rows.zip(events) { |row, event| assert_same_values(row.values_at(*keys), keys.map { |key| event[key] }) }
  end

  def check_analysis(log)
    assert_same_values parse(weir("summary", "--json", log.name)), log.summary
    (log.metadata.keys.any?(/weir/) ? Weir::Table::TOPICS : [:files]).each do |topic|
      table = log.table(topic)
      assert_same_values parse(weir("show", "--json", topic.to_s, log.name)).values_at(:columns, :notes, :rows),
                         [table.columns, table.notes, table.rows]
    end
  end
end
