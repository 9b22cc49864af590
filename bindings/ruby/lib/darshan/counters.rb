# frozen_string_literal: true

# The modules of darshan-ruby, which also know the counters that Darshan has since renamed.
module Darshan
  # A list of today's names, in which a search also finds the former ones.
  class Names < Array
    def initialize(names, former)
      super(names)
      @former = former
      freeze
    end

    def index(*name, &block) = super(*name.map { |each| @former.fetch(each, each) }, &block)
    alias find_index index
    def include?(name) = !index(name).nil?
    alias member? include?
  end
  private_constant :Names

  stamps = lambda do |was, now|
    { "#{was}_F_OPEN_TIMESTAMP" => "#{now}_F_OPEN_START_TIMESTAMP",
      "#{was}_F_CLOSE_TIMESTAMP" => "#{now}_F_CLOSE_END_TIMESTAMP" }
  end

  {
    POSIX: [Weir::POSIX, stamps.call("POSIX", "POSIX")],
    MPIIO: [Weir::MPIIO, stamps.call("MPIIO", "MPIIO")],
    HDF5: [Weir::H5F, { "HDF5_OPENS" => "H5F_OPENS", **stamps.call("HDF5", "H5F") }],
    PNETCDF: [Weir::PNETCDF_FILE,
              { "PNETCDF_COLL_OPENS" => "PNETCDF_FILE_OPENS", **stamps.call("PNETCDF", "PNETCDF_FILE") },
              "PNETCDF_INDEP_OPENS"],
    LUSTRE: [Weir::LUSTRE, { "LUSTRE_STRIPE_WIDTH" => "LUSTRE_STRIPE_COUNT" }]
  }.each do |name, (today, former, *dropped)|
    scope = const_set(name, ::Module.new.include(today))
    scope.const_set(:NAMES, Names.new(today::NAMES + dropped, former))
    former.each { |was, now| scope.const_set(was, today.const_get(now)) }
  end

  PNETCDF::PNETCDF_INDEP_OPENS = PNETCDF::NAMES.index("PNETCDF_INDEP_OPENS")

  # Darshan now counts both kinds of open as one. With 0 for the other, their sum is still right.
  module IndependentOpens
    def counter(index) = index == PNETCDF::PNETCDF_INDEP_OPENS ? 0 : super
  end
  PNETCDF::Record.include(IndependentOpens)
  private_constant :IndependentOpens

  STDIO = Weir::STDIO
  BGQ = Weir::BGQ
  DXT = Weir::DXT
end
