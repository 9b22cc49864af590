# frozen_string_literal: true

require "weir/native"
require_relative "weir/version"
require_relative "weir/stream"
require_relative "weir/record"
require_relative "weir/schema"
require_relative "weir/module"
require_relative "weir/table"
require_relative "weir/log_file"

# Reads the logs of the Weir profiler, and Darshan's.
module Weir
  private_constant :Native

  # The same as LogFile.open.
  def self.open(...) = LogFile.open(...)
end
