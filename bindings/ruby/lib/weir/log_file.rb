# frozen_string_literal: true

module Weir
  # An open log, and a collection of its modules.
  class LogFile
    include Enumerable

    # With a block, closes the log after it and returns its value.
    def self.open(path, **options)
      log = new(path, **options)
      return log unless block_given?

      begin
        yield log
      ensure
        log.close
      end
    end

    attr_reader :name, :modules

    # `verify: false` admits a log that has lost its trailer or has records of a newer version.
    def initialize(path, verify: true)
      @name = File.path(path)
      @native = Native::Log.open(@name)
      @native.verify if verify
      @facts = @native.facts
      @mounts = mount_points.map { |mount| mount.dup.freeze }
      @modules = @facts[:sections].map { |facts| Module.new(@native, @mounts, facts) }.freeze
    ensure
      @native&.close unless @modules
    end

    %i[version exe uid job_id nprocs start_time end_time run_time metadata mount_points].each do |fact|
      define_method(fact) { @facts[fact] }
    end

    def partial? = modules.any?(&:partial?)
    def trace? = @facts[:trace]
    def trace_partial? = trace_facts.last
    def close = @native.close
    def closed? = @native.closed?

    def each(&block)
      return enum_for { modules.size } unless block

      modules.each(&block)
      self
    end
    alias each_module each

    # A module by its name, such as "MPI-IO" or :mpiio, or nil if the log has none.
    def [](name) = find { |mod| same_name?(mod.name, name) }

    # Yields each traced call. `during` is a range of seconds since the job began.
    def each_event(rank: nil, layer: nil, during: nil, &block)
      return enum_for(__method__, rank: rank, layer: layer, during: during) unless block

      @native.events(rank, layer && traced_layer(layer), *window(during || (0..))).drain(&block)
      self
    end

    # What `weir summary --json` prints.
    def summary = @summary ||= @native.summary(name).to_a.first
    def findings = summary[:findings]
    def table(topic) = Table.new(@native, topic)
    def inspect = "#<#{self.class} #{name.inspect}#{" (closed)" if closed?}>"

    private

    def trace_facts = @trace_facts ||= @native.trace_facts

    # A layer that this job did not use has no events, but a misspelt one must not pass for that.
    def traced_layer(typed)
      layers = Native.layers | trace_facts.first
      layers.find { |known| same_name?(known, typed) } ||
        raise(ArgumentError, "unknown layer #{typed.inspect}; the layers are #{layers.join(", ")}")
    end

    def window(during)
      raise TypeError, "during must be a range of seconds, not #{during.inspect}" unless during.is_a?(Range)

      [during.begin || 0, during.end || Float::INFINITY]
    end

    def same_name?(known, typed) = known.delete("-/").casecmp?(typed.to_s.delete("-/"))
  end
end
