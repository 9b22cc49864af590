# frozen_string_literal: true

require_relative "bindings/ruby/lib/weir/version"

system("python3", "-B", "-m", "gen.gem", ".", chdir: __dir__, exception: true)

Gem::Specification.new do |spec|
  spec.name = "weir"
  spec.version = Weir::VERSION
  spec.summary = "Reads the logs of the Weir profiler, and Darshan's"
  spec.description = "Counters, traces, summaries and findings from I/O and MPI profiles. " \
                     "Also runs scripts written for the darshan-ruby gem."
  spec.authors = ["The Weir contributors"]
  spec.license = "BSD-3-Clause"
  spec.required_ruby_version = ">= 3.0"
  spec.metadata["rubygems_mfa_required"] = "true"

  spec.files = Dir.glob(
    %w[LICENSE docs/ruby.md sig/*.rbs bindings/ruby/{ext,lib}/**/*.{c,h,rb} build/gem/counters.{c,h}
       include/weir/*.h src/{base,model,log,analysis}/**/*.{c,h,def}
       spec/settings.def src/json/{json.h,values.h,values.c,summary.c,table.c}],
    base: __dir__
  )
  spec.require_paths = ["bindings/ruby/lib"]
  spec.extensions = ["bindings/ruby/ext/extconf.rb"]
end
