# Programs that test the core without Python. The Makefile builds each one where it needs it.

find_package(Python COMPONENTS Interpreter REQUIRED)
add_custom_command(
  OUTPUT curves.inc
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/write_curves.py curves.inc
  DEPENDS write_curves.py ${PROJECT_SOURCE_DIR}/../src/batchsig/_schemes/curves.py)
add_custom_target(curves DEPENDS curves.inc)

add_executable(trace_fields ../proof/trace_fields.cpp)
add_executable(trace_digits ../proof/trace_digits.cpp)

# The same as trace_fields, but with a limit raised. The proof must refuse it.
set(element ${PROJECT_SOURCE_DIR}/field/prime_element.hpp)
add_custom_command(
  OUTPUT mutant/field/prime_element.hpp
  COMMAND ${CMAKE_COMMAND} -E make_directory mutant/field
  COMMAND sed "s/Right::kSpan <= 16/Right::kSpan <= 20/" ${element} > mutant/field/prime_element.hpp
  DEPENDS ${element}
  VERBATIM)
add_executable(trace_mutant ../proof/trace_fields.cpp mutant/field/prime_element.hpp)
target_include_directories(trace_mutant BEFORE PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/mutant)
target_compile_definitions(trace_mutant PRIVATE BATCHSIG_P256_ONLY)
add_dependencies(trace_fields trace_mutant)

# They run for a moment, and name the fields' private members.
foreach(name trace_fields trace_digits trace_mutant)
  target_compile_options(${name} PRIVATE -O0 -fno-access-control)
endforeach()

foreach(path constant_time fail_closed judge_batches fuzz_batches fuzz_encodings fuzz_envelopes
    ../../benchmarks/native/measure_costs)
  get_filename_component(name ${path} NAME)
  add_executable(${name} ${path}.cpp)
  add_dependencies(${name} curves)
  target_include_directories(${name} PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE core)
  if(name MATCHES "^fuzz")
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()
