# frozen_string_literal: true

require "weir"
require_relative "darshan/counters"
require_relative "darshan/walk"

# Weir's classes under the names of the darshan-ruby gem.
module Darshan
  VERSION = Weir::LOG_VERSION
  LogFile = Weir::LogFile
  Module = Weir::Module
  Record = Weir::Record
  Exception = Weir::Error

  def self.open(path) = LogFile.open(path)

  def self.close(log)
    log.close
    true
  end
end
