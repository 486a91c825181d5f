cmake_minimum_required(VERSION 3.25)
project(Swish CXX)
find_package(Upraise REQUIRED)
upraise_add_plugin(swish RULES Swish.td)
