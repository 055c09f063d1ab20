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

# The same stacks, read as on a processor whose registers are not known: a program's own
# definitions come before its libraries'.
mpisan_test(
    name = "portable_stack_test",
    srcs = [
        "stack_test.cpp",
        "//sanitizer/machine:portable.cpp",
    ],
    linkopts = ["-rdynamic"],
    deps = [
        "//cli:process",
        "//sanitizer/debuginfo",
    ],
)
