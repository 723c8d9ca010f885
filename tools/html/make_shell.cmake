# Bundles the page's scripts and styles into OUTPUT. The page's security policy allows those two alone, by their hashes.

set(page ${CMAKE_CURRENT_LIST_DIR}/page)

function(bundle result entry)
  execute_process(
    COMMAND ${ESBUILD} ${page}/${entry} --bundle --minify --target=es2021 --legal-comments=none --log-level=warning
      --alias:chart.js=${CHART_JS}
    OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(sha256_in_base64 result text)
  set(digits ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
  string(SHA256 hex "${text}")
  # Three hexadecimal digits make two of base64, and the 44th is padding.
  foreach(start RANGE 0 63 3)
    string(SUBSTRING ${hex}00 ${start} 3 group)
    foreach(part "0x${group} >> 6" "0x${group} & 63")
      math(EXPR index "${part}")
      string(SUBSTRING ${digits} ${index} 1 digit)
      string(APPEND encoded ${digit})
    endforeach()
  endforeach()
  string(SUBSTRING ${encoded} 0 43 encoded)
  set(${result} ${encoded}= PARENT_SCOPE)
endfunction()

bundle(SCRIPT main.js)
bundle(STYLE style.css)
sha256_in_base64(SCRIPT_HASH "${SCRIPT}")
sha256_in_base64(STYLE_HASH "${STYLE}")
file(READ ${page}/shell.html.in shell)
string(CONFIGURE "${shell}" shell @ONLY)
file(WRITE ${OUTPUT} "${shell}")
