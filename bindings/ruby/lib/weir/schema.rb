# frozen_string_literal: true

# A Ruby module for each module of the schema, with Record, NAMES and a constant for each counter.
module Weir
  # What DXT_POSIX and DXT_MPIIO share.
  module DXT
    # One rank's trace of one file.
    class Record < Weir::Record
      def hostname = self[:DXT_HOSTNAME]
      def write_count = self[:DXT_WRITE_COUNT]
      def read_count = self[:DXT_READ_COUNT]
    end
  end

  name_counters = lambda do |scope, names|
    scope.const_set(:NAMES, names.each(&:freeze).freeze)
    names.each_with_index { |name, index| scope.const_set(name, index) }
    scope::Record.instance_variable_set(:@indexes, names.map(&:to_sym).each_with_index.to_h.freeze)
  end

  # Those modules, by the names that logs give them: "MPI-IO" is MPIIO.
  MODULES = Native.schema.to_h do |name, counters, is_trace|
    scope = const_set(name.delete("-/"), ::Module.new)
    scope.const_set(:Record, Class.new(is_trace ? DXT::Record : Record))
    name_counters.call(scope, counters)
    [name, scope]
  end.freeze
  name_counters.call(DXT, DXT_POSIX::NAMES)

  module LUSTRE
    # One component of a file's layout.
    class Record
      def osts = self[:LUSTRE_OST_ID]
    end
  end
end
