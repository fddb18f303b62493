# A script: copies INPUT to OUTPUT with the commit of CHECKOUT filled in. An OUTPUT that would not
# change is left alone, so that nothing is compiled or linked again.
cmake_minimum_required(VERSION 3.22)

set(commit unknown)
set(dirty false)
# An unpacked archive may lie inside somebody else's repository, whose commit is not ours.
if(GIT AND EXISTS "${CHECKOUT}/.git")
  set(git "${GIT}" --no-optional-locks -C "${CHECKOUT}")
  execute_process(COMMAND ${git} rev-parse --short=12 HEAD
    RESULT_VARIABLE failed OUTPUT_VARIABLE head OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT failed)
    set(commit "${head}")
    execute_process(COMMAND ${git} status --porcelain --untracked-files=no OUTPUT_VARIABLE changes)
    if(changes)
      set(dirty true)
    endif()
  endif()
endif()

file(READ "${INPUT}" text)
string(REPLACE "%COMMIT%" "${commit}" text "${text}")
string(REPLACE "%DIRTY%" "${dirty}" text "${text}")
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "@text@" @ONLY)
