cmake_minimum_required(VERSION 3.20)
project(Sentry LANGUAGES CXX)

find_package(Sparrer REQUIRED)

add_executable(sentry main.cpp)
target_compile_features(sentry PRIVATE cxx_std_17)
target_link_libraries(sentry PRIVATE Sparrer::static)

add_executable(sentry_shared main.cpp)
target_compile_features(sentry_shared PRIVATE cxx_std_17)
target_link_libraries(sentry_shared PRIVATE Sparrer::shared)
