cmake_minimum_required(VERSION 3.25)
project(Consumer C CXX)
find_package(Upraise 0.1 REQUIRED)

add_executable(consumer Consumer.cpp)
target_link_libraries(consumer PRIVATE Upraise::Match Upraise::Dialect Upraise::Transforms)
upraise_add_rules(consumer RULES RulesV1.td)

add_executable(deployed deployed.c)
target_include_directories(deployed PRIVATE model-v1)
target_link_libraries(deployed PRIVATE Upraise::Runtime)
