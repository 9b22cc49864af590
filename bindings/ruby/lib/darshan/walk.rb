# frozen_string_literal: true

# The walk over a log's modules as scripts for darshan-ruby expect it.
module Darshan
  # A module under the name that Darshan gave it then.
  class RenamedModule < Weir::Module
    NAMES = { "H5F" => "HDF5", "PNETCDF_FILE" => "PNETCDF" }.freeze

    def name = NAMES.fetch(super) { |today| today }
  end

  # The DXT records that Darshan would have written for a trace of Weir's.
  class TraceModule < Weir::Module
    NAMES = { "POSIX" => "DXT_POSIX", "MPI-IO" => "DXT_MPIIO" }.freeze

    private

    def stream(is_detail)
      @native.dxt_records(name == "DXT_POSIX", @record_class, @mounts) unless is_detail
    end
  end

  # Changes only each_module: LogFile's `each`, `modules` and `[]` keep today's names.
  module LogWalk
    def each_module(&block)
      return enum_for(__method__) unless block

      former_modules.each(&block)
      self
    end

    def next_module = (@unvisited ||= former_modules).shift

    private

    # Weir has an HDF5 module of its own, whose counters a script would take for H5F's.
    def former_modules
      sections = @facts[:sections].select { |facts| facts[:readable] && facts[:name] != "HDF5" }
      sections.map { |facts| RenamedModule.new(@native, @mounts, facts) } + trace_modules(sections)
    end

    def trace_modules(sections)
      return [] if @facts[:own_trace_size].zero?

      trace = { index: -1, length: @facts[:own_trace_size], partial: trace_partial? }
      sections.filter_map do |facts|
        name = TraceModule::NAMES[facts[:name]]
        next if !name || self[name]

        TraceModule.new(@native, @mounts, facts.merge(trace, { name: name }))
      end
    end
  end

  # Records one at a time.
  module RecordWalk
    def next_record = (@unvisited ||= stream(false))&.next
  end

  Weir::LogFile.prepend(LogWalk)
  Weir::Module.include(RecordWalk)
  private_constant :RenamedModule, :TraceModule, :LogWalk, :RecordWalk
end
