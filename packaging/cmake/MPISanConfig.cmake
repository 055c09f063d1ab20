# find_package(MPISan) gives:
#   MPISan::MPISan   link it to build a target as `mpisan compile` would
#   MPISan::mpisan   the command
#   mpisan_add_test(NAME name [RANKS n] [MODE run|valgrind] [OPTIONS settings] COMMAND program...)
if(CMAKE_VERSION VERSION_LESS 3.18)
  set(MPISan_FOUND FALSE)
  set(MPISan_NOT_FOUND_MESSAGE "MPISan needs CMake 3.18 or later")
  return()
endif()
if(TARGET MPISan::MPISan)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(MPI)

get_filename_component(MPISan_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/mpisan" ABSOLUTE)
add_executable(MPISan::mpisan IMPORTED)
set_target_properties(MPISan::mpisan PROPERTIES IMPORTED_LOCATION "${MPISan_EXECUTABLE}")
add_library(MPISan::MPISan INTERFACE IMPORTED)

# A compiler without AddressSanitizer is no obstacle to a project that only uses mpisan_add_test,
# so the failure waits in a flag until something links the target.
function(_mpisan_add_flags property condition language step)
  execute_process(
    COMMAND "${MPISan_EXECUTABLE}" flags ${step} --compiler "${CMAKE_${language}_COMPILER}"
            "${MPI_${language}_COMPILER}"
    RESULT_VARIABLE failed OUTPUT_VARIABLE flags ERROR_VARIABLE reason
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_STRIP_TRAILING_WHITESPACE)
  if(failed)
    message(STATUS "MPISan::MPISan cannot be used with ${language}: ${reason}")
    set(flags "--mpisan-cannot-use-this-compiler")
  endif()
  set_property(TARGET MPISan::MPISan APPEND PROPERTY ${property} "$<${condition}:SHELL:${flags}>")
endfunction()

set(_mpisan_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
foreach(_mpisan_language C CXX Fortran)
  if(MPI_${_mpisan_language}_FOUND)
    set(_mpisan_links "$<LINK_LANGUAGE:${_mpisan_language}>")
    _mpisan_add_flags(INTERFACE_COMPILE_OPTIONS "$<COMPILE_LANGUAGE:${_mpisan_language}>"
                      ${_mpisan_language} --compile)
    _mpisan_add_flags(INTERFACE_LINK_OPTIONS "$<AND:${_mpisan_links},${_mpisan_program}>"
                      ${_mpisan_language} --link)
    _mpisan_add_flags(INTERFACE_LINK_OPTIONS "$<AND:${_mpisan_links},$<NOT:${_mpisan_program}>>"
                      ${_mpisan_language} --shared)
  endif()
endforeach()

function(mpisan_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 test "" "NAME;RANKS;MODE;OPTIONS" "COMMAND")
  if(NOT test_NAME OR NOT test_COMMAND OR test_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: mpisan_add_test(NAME name [RANKS n] [MODE run|valgrind] "
                        "[OPTIONS settings] COMMAND program...)")
  endif()
  if(NOT test_RANKS)
    set(test_RANKS 2)
  endif()
  if(NOT test_MODE)
    set(test_MODE run)
  endif()
  if(test_OPTIONS)
    list(APPEND test_MODE --options "${test_OPTIONS}")
  endif()
  list(POP_FRONT test_COMMAND program)
  if(TARGET "${program}")
    set(program "$<TARGET_FILE:${program}>")
  endif()
  add_test(NAME "${test_NAME}"
           COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${test_RANKS} ${MPIEXEC_PREFLAGS}
                   "${MPISan_EXECUTABLE}" ${test_MODE} "${program}" ${MPIEXEC_POSTFLAGS}
                   ${test_COMMAND})
  # Not every launcher passes a rank's exit status on.
  set_tests_properties("${test_NAME}" PROPERTIES PROCESSORS ${test_RANKS}
                                                 FAIL_REGULAR_EXPRESSION "ERROR: MPISanitizer")
endfunction()
