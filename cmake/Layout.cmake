# The program looks for its launcher and fonts beside its bin/ (src/base/installation.h). Here they
# lead to the environment; tools/install puts copies in their places.
file(CONFIGURE OUTPUT libexec/mpirun CONTENT "#!/bin/sh\nexec '@MPIEXEC_EXECUTABLE@' \"$@\"\n" @ONLY)
file(CHMOD ${PROJECT_BINARY_DIR}/libexec/mpirun PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/fonts)
foreach(font IN ITEMS ${CINELOOM_MAIN_FONT} ${CINELOOM_SPARE_FONT})
  cmake_path(GET font FILENAME name)
  file(CREATE_LINK ${font} ${PROJECT_BINARY_DIR}/fonts/${name} SYMBOLIC)
endforeach()
