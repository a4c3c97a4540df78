# Compiling several files as one takes much less time. So the names in a part's unnamed namespaces must differ.
function(compile_in_groups target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TOKENLOOM_GROUPS} UNITY_BUILD_BATCH_SIZE 12)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # These include themselves for each SIMD target, or give the whole file short names.
    file(STRINGS "${source}" stays_apart REGEX "hwy/foreach_target|^using (enum|Kind) ")
    # The compact module leaves that folder out, file by file.
    if(stays_apart OR (EMSCRIPTEN AND source MATCHES "/src/job/resume/"))
      set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()
