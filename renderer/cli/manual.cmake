# Makes the manual page from the program's own --help: cmake -Dprogram=FILE -Dpage=FILE -P manual.cmake
execute_process(COMMAND ${program} --version OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${program} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)

string(REGEX MATCH "\nGeneral:.*\n  +-[^\n]*" options "${help}")
string(REGEX REPLACE "\n +" "\n" options "${options}")
string(REGEX REPLACE "\n([A-Z][a-z]+):\n" "\n.SS \\1\n" options "${options}")
string(REGEX REPLACE "\n(-[^ \n]+( [^ \n]+)?)(  +)" "\n.TP\n.B \\1\n\\\\&" options "${options}")
string(REGEX REPLACE "\n\n+" "\n" options "${options}")
string(REPLACE "-" "\\-" options "${options}")
string(STRIP "${options}" options)
configure_file(${CMAKE_CURRENT_LIST_DIR}/volrender.1.in ${page} @ONLY)
