gharial_add_plugin(entropy SOURCES entropy/entropy.cpp OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
