# frozen_string_literal: true

require "json"

module Weir
  # One module's counters for a name and a rank. Each module has a subclass, such as POSIX::Record.
  class Record
    include Enumerable

    class << self
      # The index of each counter, by its name as a symbol.
      attr_reader :indexes
    end

    # A counter or a list by its name, or a counter by its index. Gives nil if there is none.
    def [](key)
      return counter(key) if key.is_a?(Integer)

      key = key.to_sym if key.is_a?(String)
      index = self.class.indexes[key]
      index ? counter(index) : lists[key]
    end

    def fetch(key, *default)
      value = self[key]
      return value if value
      return yield key if block_given?

      default.fetch(0) { raise KeyError.new("#{self.class} has no counter #{key.inspect}", receiver: self, key: key) }
    end

    def values_at(*keys) = keys.map { |key| self[key] }

    # Yields the name and the value of each counter.
    def each(&block)
      return enum_for { self.class.indexes.size } unless block

      self.class.indexes.keys.zip(counters).each(&block)
      self
    end

    def to_h(&block)
      hash = { id: id, rank: rank, name: name }
      hash[:process] = process if process
      values = counters
      self.class.indexes.each { |key, index| hash[key] = values[index] }
      hash.update(lists).to_h(&block)
    end

    def to_json(...) = to_h.to_json(...)
    def deconstruct_keys(_keys) = to_h
    def ==(other) = other.instance_of?(self.class) && to_h == other.to_h
    alias eql? ==
    def hash = [self.class, id, rank].hash
    def inspect = "#<#{self.class} #{name.inspect} rank #{rank}>"

    # A record never changes, so it serves as its own copy.
    def dup = self
    def clone(**) = self
  end
end
