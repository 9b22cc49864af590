# frozen_string_literal: true

require "json"

module Weir
  # A topic of `weir show`. Its rows are hashes, costliest first.
  class Table
    include Enumerable

    TOPICS = Native.topics.freeze

    attr_reader :topic, :columns, :notes, :rows

    def initialize(native, topic)
      stream = native.table(topic.to_s)
      raise ArgumentError, "unknown topic #{topic.inspect}; the topics are #{TOPICS.join(", ")}" unless stream

      head, *@rows = stream.to_a
      @topic = topic.to_sym
      @columns, @notes = head.values_at(:columns, :notes)
      @rows.each { |row| parse(row) }
    end

    def each(&block)
      return enum_for { size } unless block

      rows.each(&block)
      self
    end

    def size = rows.size
    def inspect = "#<#{self.class} #{topic}, #{size} rows>"

    private

    # A key that is no column holds the row's parts.
    def parse(row)
      row.each do |key, value|
        case columns[key]
        when "json" then row[key] = JSON.parse(value, symbolize_names: true, max_nesting: false)
        when nil then value.each { |part| parse(part) }
        end
      end
    end
  end
end
