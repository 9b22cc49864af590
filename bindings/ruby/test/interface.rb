# frozen_string_literal: true

# `require "weir"` as its manual describes it.
require "pathname"
require_relative "helper"

class Interface < Minitest::Test
  def first(name, path = "3.41.darshan") = Weir.open(path) { |log| log[name].first }

  def test_open_with_and_without_a_block
    log = Weir.open(Pathname("3.41.darshan"))
    assert_equal ["3.41.darshan", "3.41", "app -v", 1000, 42, 4, 9.0, false],
                 [log.name, log.version, log.exe, log.uid, log.job_id, log.nprocs, log.run_time, log.closed?]
    assert_equal [{ path: "/data", type: "xfs" }], log.mount_points
    2.times { log.close }
    assert_predicate log, :closed?
    assert_predicate Weir.open(TRACED, &:itself), :closed?
  end

  def test_modules_by_any_spelling
    Weir.open("3.41.darshan") do |log|
      assert_equal(%w[MPI-IO MPI-IO BG/Q], ["MPI-IO", :mpiio, :BGQ].map { |name| log[name].name })
      assert_nil log[:process]
      assert_equal ["STDIO"], log.select(&:partial?).map(&:name)
      assert_predicate log, :partial?
      assert_equal [[-1, 2]] * 2, Array.new(2) { log[:posix].map(&:rank) }
      assert_includes log.each_module.map(&:name), "H5F"
    end
  end

  def test_counters_by_name_and_index
    record = first("POSIX")
    assert_equal [4] * 4, record.values_at(:POSIX_READS, "POSIX_READS", 3, Weir::POSIX::POSIX_READS)
    assert_equal Weir::POSIX::NAMES.map(&:to_sym).zip(record.counters), record.to_a
    assert_equal({ rank: -1, POSIX_OPENS: 1 }, record.to_h.slice(:rank, :POSIX_OPENS))
    assert_equal [record.to_h], JSON.parse([record].to_json, symbolize_names: true)
    assert_equal 1, (case record; in { POSIX_OPENS: opens } then opens; end)
    assert_equal [record], [record, first("POSIX"), record.dup].uniq
  end

  def test_what_is_no_counter
    record = first("POSIX")
    [-1, Weir::POSIX::NAMES.size, 2**32, 2**70].each do |index|
      assert_equal [nil] * 3, [record.counter(index), record.fcounter(index), record[index]]
    end
    assert_nil record[:MPIIO_VIEWS]
    assert_match(/MPIIO_VIEWS/, assert_raises(KeyError) { record.fetch(:MPIIO_VIEWS) }.message)
    assert_equal [1, 0, :no], [record.fetch(:POSIX_OPENS), record.fetch(:no, 0), record.fetch(:no, &:itself)]
    assert_raises(TypeError) { record.counter(nil) }
    assert_raises(TypeError) { Weir::POSIX::Record.new }
  end

  def test_numbers_are_exact
    record = first("POSIX", "odd.darshan")
    assert_equal [(2**63) - 1, (2**53) + 1, -1], record.counters.first(3)
    assert_equal (2**64) - 3, record[:POSIX_RENAMED_FROM]
    index = Weir::POSIX::POSIX_F_READ_START_TIMESTAMP
    assert_equal [0.25, 0.25, nil], [record.counter(index), record.fcounter(index), record.fcounter(0)]
    assert_instance_of Float, record.fcounter(index - 1)
  end

  def test_lists_and_text
    assert_equal({ HEATMAP_READ_BIN: [3, 4], HEATMAP_WRITE_BIN: [1, 2] }, first("HEATMAP").lists)
    components = Weir.open("3.41.darshan") { |log| log[:lustre].map { |each| [each[:LUSTRE_POOL_NAME], each.osts] } }
    assert_equal [["a", [5]], ["b", [6, 7]]], components
  end

  def test_names_keep_their_bytes
    Weir.open("odd.darshan") do |log|
      assert_equal ["/data/caf\xE9".b, "/data/café"], log[:posix].map(&:name)
      assert_equal 2, log[:posix].map(&:name).grep(/caf/).size
      assert_equal ["/data/caf\xE9".b], log.each_event.map(&:name)
    end
    assert_match(/\\xff\\n: No such file/, assert_raises(Weir::Error) { Weir.open("\xFF\n") }.message)
  end

  def test_filters_of_events
    Weir.open(TRACED) do |log|
      all = log.each_event.to_a
      { { rank: 1 } => ->(event) { event.rank == 1 },
        { layer: :mpiio } => ->(event) { event.layer == "MPI-IO" },
        { during: 0.05..0.07 } => ->(event) { event.end >= 0.05 && event.start <= 0.07 } }.each do |filter, test|
        assert_includes 1...all.size, all.count(&test)
        assert_equal all.select(&test), log.each_event(**filter).to_a
      end
    end
  end

  def test_mistaken_filters
    Weir.open(TRACED) do |log|
      assert_match(/posx.*POSIX/, assert_raises(ArgumentError) { log.each_event(layer: "posx").first }.message)
      assert_match(/range/, assert_raises(TypeError) { log.each_event(during: 1).first }.message)
      assert_equal log.each_event.count, log.each_event(during: nil).count
    end
    assert_empty Weir.open("3.41.darshan") { |log| log.each_event(layer: :pnetcdf).to_a }
  end

  def test_a_trace_tells_that_calls_are_missing
    paths = [TRACED, "3.41.darshan", "stopped.darshan", "odd.darshan"]
    assert_equal([false, false, true, true], paths.map { |path| Weir.open(path, &:trace_partial?) })
  end

  def test_summary_findings_and_tables
    Weir.open(TRACED) do |log|
      assert_match(/MPI took 71%/, log.summary[:verdict])
      assert_same log.summary[:findings], log.findings
      assert_equal "resized", log.table("types").first[:tree][:combiner]
      assert_match(/topics are .*files/, assert_raises(ArgumentError) { log.table(:nothing) }.message)
    end
  end

  # Newer releases of Ruby's JSON warn of that.
  def test_no_key_comes_twice_in_a_tree
    trees = Weir.open(TRACED) { |log| log.instance_variable_get(:@native).table("types").to_a }.filter_map { _1[:tree] }
    assert_match(/resized/, trees.join)
    trees.each { |tree| assert_equal tree.scan('"bytes"').size, tree.scan('"extent"').size }
  end

  def test_errors_name_the_file_and_the_cause
    File.write("empty", "")
    { "absent" => /No such file/, "." => /directory/, "empty" => /empty/, __FILE__ => /not a/ }.each do |path, cause|
      assert_match(/\A#{Regexp.escape(path)}: .*#{cause}/, assert_raises(Weir::Error) { Weir.open(path) }.message)
    end
    assert_raises(ArgumentError) { Weir.open("a\0b") }
  end

  def test_a_newer_module_is_refused_unless_asked_for
    assert_match(/STDIO.*newer/, assert_raises(Weir::Error) { Weir.open("newer.darshan") }.message)
    Weir.open("newer.darshan", verify: false) do |log|
      assert_equal 2, log[:posix].count
      refute_predicate log[:stdio], :readable?
      assert_raises(Weir::Error) { log[:stdio].first }
    end
  end
end
