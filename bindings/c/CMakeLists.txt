# Builds Sparrer's runtime with Cargo. Add this folder to a project, or install it and use find_package(Sparrer).
cmake_minimum_required(VERSION 3.20)

get_filename_component(workspace "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(STRINGS "${workspace}/Cargo.toml" version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Sparrer VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/SparrerTargets.cmake)

find_program(SPARRER_CARGO cargo REQUIRED)
if(DEFINED ENV{CARGO_TARGET_DIR})
  set(SPARRER_CARGO_DIR "$ENV{CARGO_TARGET_DIR}" CACHE PATH "Where Cargo builds")
else()
  set(SPARRER_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
endif()

set(built "${SPARRER_CARGO_DIR}/ship")
sparrer_files(files "${built}" "${built}")
add_custom_target(sparrer_cargo ALL
  COMMAND "${SPARRER_CARGO}" rustc --locked --package sparrer-c --profile ship --crate-type staticlib,cdylib
    --target-dir "${SPARRER_CARGO_DIR}"
  BYPRODUCTS ${files_static} ${files_shared} ${files_import}
  WORKING_DIRECTORY "${workspace}"
  USES_TERMINAL VERBATIM)
sparrer_targets("${CMAKE_CURRENT_LIST_DIR}/include" "${built}" "${built}" GLOBAL)
add_dependencies(Sparrer::static sparrer_cargo)
add_dependencies(Sparrer::shared sparrer_cargo)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Sparrer")
configure_package_config_file(cmake/SparrerConfig.cmake.in SparrerConfig.cmake
  INSTALL_DESTINATION "${package}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(SparrerConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES include/sparrer.h TYPE INCLUDE)
install(FILES ${files_static} ${files_import} TYPE LIB)
if(WIN32)
  install(PROGRAMS ${files_shared} TYPE BIN)
else()
  install(PROGRAMS ${files_shared} TYPE LIB)
endif()
install(FILES "${workspace}/LICENSE-MIT" "${workspace}/LICENSE-APACHE" TYPE DOC)
install(FILES cmake/SparrerTargets.cmake "${PROJECT_BINARY_DIR}/SparrerConfig.cmake" "${PROJECT_BINARY_DIR}/SparrerConfigVersion.cmake"
  DESTINATION "${package}")
