# The system's libraries that need more than their headers.

load("//tools/bazel:rules.bzl", "mpisan_library")

package(default_visibility = ["//visibility:public"])

mpisan_library(
    name = "fmt",
    srcs = ["fmt.cpp"],
    defines = ["FMT_STATIC_THOUSANDS_SEPARATOR=44"],
)

mpisan_library(
    name = "libdw",
    linkopts = [
        "-ldw",
        "-lelf",
    ],
)

mpisan_library(
    name = "boost_test",
    testonly = True,
    srcs = ["boost_test_main.cpp"],
    defines = ["BOOST_TEST_DYN_LINK"],
    linkopts = ["-lboost_unit_test_framework"],
)

# For what is installed: it must start where the C++ library and glibc are older than here.
mpisan_library(
    name = "portable",
    srcs = ["older_glibc.cpp"],
    linkopts = [
        # Bazel adds -lstdc++ in spite of -static-libstdc++, so the archive must come first.
        "-Wl,--as-needed,-l:libstdc++.a",
        "-Wl,--gc-sections",
    ],
    alwayslink = True,
)
