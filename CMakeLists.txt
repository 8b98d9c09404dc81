cmake_minimum_required(VERSION 3.26)
project(hashlife LANGUAGES CXX)

option(HASHLIFE_WERROR "Treat compiler warnings as errors" OFF)
option(HASHLIFE_UNITY "Compile each target as one file; turn it off to rebuild only what changed" ON)
option(HASHLIFE_FAULTS "Let tests/faults/sweep.py make allocations fail; needs a GNU linker" OFF)
set(HASHLIFE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
  message(FATAL_ERROR "The kernel needs vector types. Build with clang: CMAKE_ARGS=\"-T ClangCL\"")
endif()

if(HASHLIFE_SANITIZE)
  add_compile_options(-fsanitize=${HASHLIFE_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${HASHLIFE_SANITIZE})
endif()
if(NOT MSVC)
  # No vector is passed between code for different processors, which is what -Wpsabi warns of.
  set(warnings -Wall -Wextra -Wno-psabi $<$<BOOL:${HASHLIFE_WERROR}>:-Werror>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND HASHLIFE_UNITY)
  # GCC takes each file of a unity build for a header, and warns of the lambdas in its coroutines.
  list(APPEND warnings -Wno-subobject-linkage)
endif()

# The engine is a library of its own, with no Python in it, because nanobind optimises for size.
set(native hashlife/_native)
include_directories(${native})
file(GLOB engine_sources CONFIGURE_DEPENDS ${native}/*/*.cpp)
list(FILTER engine_sources EXCLUDE REGEX /bindings/[^/]*$)
add_library(engine STATIC ${engine_sources})
target_compile_options(engine PRIVATE ${warnings})
find_package(Threads REQUIRED)
target_link_libraries(engine PUBLIC Threads::Threads)

# The kernel is also built for more than the baseline processor, and is chosen at run time.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
  target_compile_definitions(engine PRIVATE HASHLIFE_X86_KERNELS)
  add_library(kernel_ssse3 OBJECT ${native}/kernel/byte_kernel.cpp)
  add_library(kernel_avx2 OBJECT ${native}/kernel/kernel.cpp ${native}/kernel/byte_kernel.cpp)
  add_library(kernel_avx512 OBJECT ${native}/kernel/kernel.cpp)
  set(ssse3_flag -mssse3)
  set(avx2_flag -mavx2)
  set(avx512_flag -mavx512f)
  foreach(kernel ssse3 avx2 avx512)
    target_compile_definitions(kernel_${kernel} PRIVATE HASHLIFE_KERNEL_${kernel})
    target_compile_options(kernel_${kernel} PRIVATE ${${kernel}_flag} ${warnings})
    target_sources(engine PRIVATE $<TARGET_OBJECTS:kernel_${kernel}>)
  endforeach()
endif()

# scikit-build-core names the last component when it builds a wheel for the stable ABI. Without it,
# nanobind ignores STABLE_ABI and builds for this one version of Python.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
file(GLOB binding_sources CONFIGURE_DEPENDS ${native}/bindings/*.cpp)
if(NOT MSVC)
  # nanobind uses <cstdio> without including it, which fails with libc++ under the stable ABI.
  add_compile_options(-includecstdio)
endif()
nanobind_add_module(_core STABLE_ABI NOSTRIP NB_SUPPRESS_WARNINGS ${binding_sources})
target_compile_options(_core PRIVATE ${warnings})
target_link_libraries(_core PRIVATE engine)

if(HASHLIFE_FAULTS)
  set(wrapped mmap mprotect madvise pthread_create)
  foreach(new _Znwm _Znam) # operator new and new[]: plain, aligned, nothrow, and both
    list(APPEND wrapped ${new} ${new}St11align_val_t ${new}RKSt9nothrow_t
         ${new}St11align_val_tRKSt9nothrow_t)
  endforeach()
  list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
  add_library(faults OBJECT tests/faults/faults.cpp)
  target_compile_options(faults PRIVATE ${warnings})
  target_link_options(faults INTERFACE ${wrapped})
  target_link_libraries(_core PRIVATE faults)
endif()

# Most of the build is parsing standard headers, so each target is compiled as one file.
set_target_properties(engine _core PROPERTIES UNITY_BUILD ${HASHLIFE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(${native}/kernel/kernel.cpp ${native}/kernel/byte_kernel.cpp
                            ${native}/platform/pages.cpp ${native}/platform/threads.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

install(TARGETS _core LIBRARY DESTINATION hashlife)
install(DIRECTORY patterns DESTINATION hashlife)
