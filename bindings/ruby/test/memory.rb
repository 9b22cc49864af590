# frozen_string_literal: true

# Lifetimes: closing, leaving blocks early, the collector, threads, and damage.
require_relative "helper"
require "darshan"

class Memory < Minitest::Test
  # Darshan's header has no checksum.
  HEADER_SIZE = 1328

  def descriptors = Dir.children("/proc/self/fd").size
  def streams = ObjectSpace.each_object(Weir.const_get(:Native)::Stream).to_a

  def walks(log)
    [log[:posix].each, log[:posix].each_detail, log.each_event, log.each_module.to_a.last.each]
  end

  def compact = GC.verify_compaction_references(toward: :empty)

  def test_what_was_read_outlasts_its_log_and_compaction
    kept = Weir.open(TRACED) { |log| contents(log) }
    compact
    assert_equal Weir.open(TRACED) { |log| contents(log) }, kept
  end

  def test_a_walk_outlasts_compaction_and_its_logs_last_reference
    expected = Weir.open(TRACED) { |log| walks(log).map { |walk| walk.first(2) } }
    started = walks(Weir.open(TRACED))
    firsts = started.map(&:next)
    compact
    assert_equal expected, firsts.zip(started.map(&:next))
  end

  def sample
    Weir.open(TRACED) { |log| [walks(log).map { |walk| walk.first(2) }, log.summary, log.table(:types).rows] } +
      Weir.open("3.41.darshan") { |log| log[:lustre].to_a + log[:heatmap].to_a }
  end

  # 1 collects the young generation only, which is quick and finds a missing write barrier.
  def test_under_stress
    expected = sample
    GC.stress = 1
    found = sample
    GC.stress = false
    assert_equal expected, found
  ensure
    GC.stress = false
  end

  def test_closing_inside_a_block
    4.times do |index|
      Weir.open(TRACED) do |log|
        seen = []
        assert_raises(Weir::ClosedError) { walks(log)[index].each { |item| seen.push(item) && log.close } }
        assert_equal 1, seen.size
        assert_raises(Weir::ClosedError) { log.summary }
        assert_raises(Weir::ClosedError) { log.table(:files) }
        assert_equal 2, log.nprocs
      end
    end
  end

  def test_closing_from_another_thread
    log = Weir.open(TRACED)
    started = Queue.new
    readers = Array.new(3) do
      Thread.new { assert_raises(Weir::ClosedError) { loop { log.each_event { started.push(1) && Thread.pass } } } }
    end
    10.times { started.pop }
    log.close
    readers.each(&:join)
  end

  def leave_early(log)
    walks(log).each do |walk|
      walk.first
      assert_raises(IOError) { walk.each { |item| raise IOError if item } }
    end
  end

  def test_leaving_early_frees_readers_without_the_collector
    GC.start
    GC.disable
    before = descriptors
    earlier = streams
    Weir.open(TRACED) do |log|
      leave_early(log)
      assert_operator (streams - earlier).size, :>=, 8
      (streams - earlier).each { |stream| assert_raises(Weir::ClosedError) { stream.next } }
      walks(log).each(&:next)
    end
    assert_raises(IOError) { Weir.open(TRACED) { raise IOError } }
    assert_raises(Weir::Error) { Weir.open("newer.darshan") }
    assert_equal before, descriptors
  ensure
    GC.enable
  end

  def test_logs_that_nobody_closes_do_not_use_up_descriptors
    limits = Process.getrlimit(:NOFILE)
    Process.setrlimit(:NOFILE, descriptors + 20, limits.last)
    assert_equal [4] * 200, Array.new(200) { Weir.open("3.10.darshan").nprocs }
  ensure
    Process.setrlimit(:NOFILE, *limits)
  end

  # Nil if the log is refused.
  def read_bytes(bytes)
    File.binwrite("damaged.darshan", bytes)
    Weir.open("damaged.darshan") { |log| contents(log) }
  rescue Weir::Error => e
    assert_match(/\Adamaged.darshan: ./, e.message)
    nil
  end

  def test_damage_raises
    [TRACED, "3.41.darshan"].map { |path| File.binread(path) }.each do |bytes|
      sound = read_bytes(bytes)
      0.step(bytes.size - 1, bytes.size / 150) do |place|
        assert_nil read_bytes(bytes[0, place])
        found = read_bytes(bytes.dup.tap { |copy| copy.setbyte(place, copy.getbyte(place) ^ 0x55) })
        assert [nil, sound].include?(found), "byte #{place}" if place >= HEADER_SIZE
      end
    end
  end
end
