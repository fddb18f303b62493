add_subdirectory(distance)
add_subdirectory(features)
add_subdirectory(sign)
