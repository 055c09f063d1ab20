load("//tools/bazel:rules.bzl", "mpisan_test")

[
    mpisan_test(
        name = name,
        timeout = timeout,
        srcs = [
            name + ".cpp",
            "programs.h",
        ],
        data = glob(["programs/*"]),
        tags = tags,
        deps = [
            "//integration/harness:job",
            "//sanitizer/base",
            "//tools/libraries:fmt",
        ],
    )
    for name, timeout, tags in [
        ("peers_test", "long", []),
        # `make test-scale`
        ("scale_test", "eternal", ["manual"]),
    ]
]
