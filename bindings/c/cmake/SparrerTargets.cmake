# The targets Sparrer::static and Sparrer::shared, over files that Cargo has built.

# Sets <prefix>_static, <prefix>_shared and, on Windows, <prefix>_import.
function(sparrer_files prefix libraries programs)
  if(WIN32)
    set(${prefix}_static "${libraries}/sparrer_c.lib" PARENT_SCOPE)
    set(${prefix}_shared "${programs}/sparrer_c.dll" PARENT_SCOPE)
    set(${prefix}_import "${libraries}/sparrer_c.dll.lib" PARENT_SCOPE)
  else()
    set(${prefix}_static "${libraries}/libsparrer_c.a" PARENT_SCOPE)
    set(${prefix}_shared "${libraries}/libsparrer_c${CMAKE_SHARED_LIBRARY_SUFFIX}" PARENT_SCOPE)
  endif()
endfunction()

function(sparrer_targets headers libraries programs)
  sparrer_files(files "${libraries}" "${programs}")
  add_library(Sparrer::static STATIC IMPORTED ${ARGN})
  add_library(Sparrer::shared SHARED IMPORTED ${ARGN})
  set_target_properties(Sparrer::static Sparrer::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  set_target_properties(Sparrer::static PROPERTIES IMPORTED_LOCATION "${files_static}")
  set_target_properties(Sparrer::shared PROPERTIES IMPORTED_LOCATION "${files_shared}")
  # A static library must be linked with what Rust's standard library needs.
  if(WIN32)
    set_target_properties(Sparrer::shared PROPERTIES IMPORTED_IMPLIB "${files_import}")
    target_link_libraries(Sparrer::static INTERFACE kernel32 ntdll userenv ws2_32 dbghelp)
  elseif(NOT APPLE)
    target_link_libraries(Sparrer::static INTERFACE pthread dl m)
  endif()
endfunction()
