# frozen_string_literal: true

module Weir
  # What one log holds of one module, such as POSIX. Its records are read anew on each walk.
  class Module
    include Enumerable

    def initialize(native, mounts, facts)
      @native = native
      @mounts = mounts
      @facts = facts
      @record_class = facts[:readable] ? MODULES.fetch(facts[:name])::Record : Record
    end

    def name = @facts[:name]
    def version = @facts[:version]

    # Its place in Darshan's header, or -1 for a module that only Weir has.
    def index = @facts[:index]

    # Bytes as stored. `count` gives the number of records.
    def length = @facts[:length]

    # Whether the profiler ran out of memory and dropped records.
    def partial? = @facts[:partial]

    # False for a module that this release does not know, whose records raise an Error.
    def readable? = @facts[:readable]

    def each_record(&block) = block ? walk(false, &block) : enum_for(__method__)
    alias each each_record

    # Yields each process's share of the records that several contributed to.
    def each_detail(&block) = block ? walk(true, &block) : enum_for(__method__)

    def inspect = "#<#{self.class} #{name}>"

    private

    def stream(is_detail)
      @native.records(@facts[:place], is_detail, @record_class, @mounts) unless length.zero?
    end

    def walk(is_detail, &block)
      stream(is_detail)&.drain(&block)
      self
    end
  end
end
