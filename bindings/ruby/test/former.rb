# frozen_string_literal: true

# What scripts for darshan-ruby rely on.
require_relative "helper"
require "darshan"

class DarshanRuby < Minitest::Test
  SCOPES = { "POSIX" => Darshan::POSIX, "MPI-IO" => Darshan::MPIIO, "STDIO" => Darshan::STDIO,
             "HDF5" => Darshan::HDF5, "PNETCDF" => Darshan::PNETCDF, "BG/Q" => Darshan::BGQ,
             "LUSTRE" => Darshan::LUSTRE, "DXT_POSIX" => Darshan::DXT, "DXT_MPIIO" => Darshan::DXT }.freeze

  def records(path)
    Darshan::LogFile.open(path) { |log| log.each_module.to_h { |mod| [mod.name, mod.each_record.to_a] } }
  end

  def test_the_classes_are_weirs
    assert_same Weir::LogFile, Darshan::LogFile
    assert_same Weir::POSIX::Record, Darshan::POSIX::Record
    assert_equal "3.41", Darshan::VERSION
  end

  def test_each_scope_has_its_records_names_and_constants
    %w[3.20.darshan 3.41.darshan].map { |path| records(path) }.product(SCOPES.to_a) do |found, (name, scope)|
      assert_kind_of scope::Record, found.fetch(name).first
      record = found[name].first
      values = scope::NAMES.map { |each| record.counter(scope.const_get(each)) }
      assert_equal record.counters + (name == "PNETCDF" ? [0] : []), values
      assert_equal [nil] * 2, [record.counter(-1), record.counter(scope::NAMES.size)]
    end
  end

  def test_former_names_of_counters
    found = records("3.10.darshan")
    { "HDF5" => { HDF5_OPENS: 1, HDF5_F_OPEN_TIMESTAMP: 0.0, HDF5_F_CLOSE_TIMESTAMP: 0.25 },
      "PNETCDF" => { PNETCDF_INDEP_OPENS: 0, PNETCDF_COLL_OPENS: 3, PNETCDF_F_CLOSE_TIMESTAMP: 0.25 },
      "MPI-IO" => { MPIIO_F_OPEN_TIMESTAMP: 0.0, MPIIO_F_CLOSE_TIMESTAMP: 1.25 },
      "POSIX" => { POSIX_F_OPEN_TIMESTAMP: 0.0, POSIX_F_CLOSE_TIMESTAMP: 1.75 },
      "LUSTRE" => { LUSTRE_OSTS: 9, LUSTRE_STRIPE_WIDTH: 2 } }.each do |name, counters|
      counters.each do |counter, value|
        assert_includes SCOPES[name]::NAMES, counter.to_s
        assert_operator SCOPES[name]::NAMES, :member?, counter.to_s
        assert_equal SCOPES[name].const_get(counter), SCOPES[name]::NAMES.index(counter.to_s)
        assert_equal value, found[name].first.counter(SCOPES[name].const_get(counter)), counter
      end
    end
    assert_equal [5, 6], found["LUSTRE"].first.osts
  end

  def test_darshans_trace
    record = records("3.41.darshan")["DXT_MPIIO"].first
    assert_equal ["node7", 1, 2, 0], [record.hostname, record.rank, record.write_count, record.read_count]
  end

  def test_weirs_trace_appears_as_dxt
    found = records(TRACED)
    %w[DXT_POSIX DXT_MPIIO].each do |name|
      counts = found[name].select { |record| record.name == "/scratch/a.h5" }
                          .map { |record| [record.rank, record.hostname, record.write_count, record.read_count] }
      assert_equal [[0, "node1", 5, 0], [1, "node1", 4, 1]], counts
    end
  end

  def test_weirs_trace_has_a_length_and_may_be_partial
    { TRACED => false, "stopped.darshan" => true }.each do |path, is_partial|
      trace = Darshan::LogFile.open(path) { |log| log.each_module.find { |mod| mod.name == "DXT_POSIX" } }
      assert_includes 1...File.size(path), trace.length
      assert_equal is_partial, trace.partial?
    end
  end

  def test_only_each_module_renames
    Darshan::LogFile.open(TRACED) do |log|
      assert_equal %w[HDF5], log.each_module.map(&:name) & %w[H5F HDF5]
      assert_equal %w[H5F], log.map(&:name) & %w[H5F HDF5]
    end
  end

  def test_one_at_a_time
    log = Darshan.open("3.10.darshan")
    mod = log.next_module
    assert_equal [-1, 2, nil, nil], Array.new(4) { Thread.new { mod.next_record&.rank }.value }
    assert_equal %w[POSIX MPI-IO], [mod.name, log.next_module.name]
    assert Darshan.close(log)
  end
end
