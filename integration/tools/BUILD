load("//tools/bazel:rules.bzl", "mpisan_test")

DATA = glob(["programs/**"]) + [
    "//docs:kinds",
    "//docs:manual",
    "//examples:demo_files",
]

mpisan_test(
    name = "tools_test",
    timeout = "long",
    srcs = [
        "command_test.cpp",
        "expect.h",
        "reports_test.cpp",
    ],
    data = DATA,
    deps = [
        "//integration/harness:job",
        "//sanitizer/base",
        "//sanitizer/kinds",
    ],
)

mpisan_test(
    name = "packages_test",
    timeout = "eternal",
    srcs = [
        "expect.h",
        "packages_test.cpp",
    ],
    data = DATA,
    # It reads the checkout, and starts Bazel itself.
    tags = [
        "external",
        "local",
        "manual",
    ],
    deps = [
        "//integration/harness:job",
        "//sanitizer/base",
    ],
)

exports_files(["expect.h"])
