load("//tools/bazel:rules.bzl", "mpisan_test")

mpisan_test(
    name = "declared_test",
    srcs = [
        "compare_test.cpp",
        "stack_test.cpp",
        "variables_test.cpp",
    ],
    data = glob(["fixtures/*"]),
    # The fixtures are loaded as libraries, and call back.
    linkopts = ["-rdynamic"],
    deps = [
        "//cli:process",
        "//sanitizer/declared",
    ],
)
