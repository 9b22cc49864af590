# weir report: the page's styles are joined into one file, and so is its script. page.c includes both.
file(GLOB report_sources CONFIGURE_DEPENDS src/report/*.c)
target_sources(weir PRIVATE ${report_sources})
set(assets ${PROJECT_BINARY_DIR}/report)
file(MAKE_DIRECTORY ${assets})

file(GLOB styles CONFIGURE_DEPENDS src/report/style/*.css)
add_custom_command(OUTPUT ${assets}/style COMMAND cat ${styles} > ${assets}/style
  DEPENDS ${styles} VERBATIM)

# The modules become one by losing their imports and exports. Only main.js runs code of another
# module as it loads, so it comes last.
set(entry ${PROJECT_SOURCE_DIR}/src/report/script/main.js)
file(GLOB modules CONFIGURE_DEPENDS src/report/script/*.js)
list(REMOVE_ITEM modules ${entry})
add_custom_command(OUTPUT ${assets}/script
  COMMAND sed -e "/^import {$/,/^} from /d" -e "/^import /d" -e "s/^export //" ${modules} ${entry}
    > ${assets}/script
  DEPENDS ${modules} ${entry} VERBATIM)

set_source_files_properties(src/report/page.c PROPERTIES
  COMPILE_DEFINITIONS WEIR_ASSETS="${assets}"
  OBJECT_DEPENDS "${assets}/style;${assets}/script")
