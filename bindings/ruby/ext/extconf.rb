# frozen_string_literal: true

# Writes the Makefile of the extension, which has libweirlog compiled into it.
require "etc"
require "mkmf"

ROOT = "$(srcdir)/../../.."

{
  "deflate" => %w[libdeflate.h libdeflate_crc32 libdeflate-dev],
  "isal" => %w[isa-l/igzip_lib.h isal_inflate libisal-dev],
  "zstd" => %w[zstd.h ZSTD_decompress libzstd-dev],
  "bz2" => %w[bzlib.h BZ2_bzDecompress libbz2-dev]
}.each do |library, (header, function, package)|
  dir_config(library)
  next if have_library(library, function, header)

  abort "The weir gem needs lib#{library} and <#{header}>. Install #{package} (Debian's name), " \
        "or give its prefix: gem install weir-*.gem -- --with-#{library}-dir=PREFIX"
end

# mkmf wants every source in one folder, and libweirlog's folders repeat names.
borrowed = Dir.glob("{src,build/gem}/**/*.c", base: File.expand_path("../../..", __dir__)).map do |path|
  path.tr("/", "-").tap { |name| File.write(name, %(#include "#{path}"\n)) }
end
$srcs = Dir.glob("*.c", base: __dir__) | borrowed

# Another copy of libweirlog in the process must not be mixed with this one.
File.write("exports.map", "{ global: Init_native; local: *; };\n")
$LDFLAGS << " -Wl,--version-script=exports.map,--gc-sections"
$INCFLAGS.prepend("-I$(srcdir) ", *["", "/src", "/include", "/build/gem"].map { |path| "-I#{ROOT}#{path} " })
$CFLAGS << " -std=gnu17 -D_GNU_SOURCE -fvisibility=hidden -ffunction-sections"
$warnflags = "-Wall"

create_makefile("weir/native") { |text| [*text, "MAKEFLAGS += -j#{[Etc.nprocessors, 8].min}\n"] }
