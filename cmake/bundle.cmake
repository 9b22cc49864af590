# Run while pip installs: gives a binary its own copies of the shared libraries that it needs.
# auditwheel would do this, but it also puts a Python script in place of the command.

# The copies get new names, so that a program which imports weir never takes one for its own.
# `way` leads from the binary to `folder` once they are installed.
function(weir_bundle binary folder way)
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${binary} RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld(-|64)" "^lib(c|m|dl|rt|pthread|weirtimers)\\.so")
  file(MAKE_DIRECTORY ${folder})
  foreach(library IN LISTS libraries)
    get_filename_component(name ${library} NAME)
    set(copy ${folder}/weir-${name})
    weir_patch(--set-soname weir-${name} --output ${copy} ${library})
    list(APPEND copies ${copy})
    list(APPEND renamings --replace-needed ${name} weir-${name})
  endforeach()
  weir_patch(${renamings} ${binary} ${copies})
  weir_patch(--set-rpath "$ORIGIN" ${copies})
  weir_patch(--set-rpath "$ORIGIN${way}" ${binary})
endfunction()

function(weir_patch)
  execute_process(COMMAND ${patchelf} ${ARGV} RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "patchelf failed: ${ARGV}")
  endif()
endfunction()
