package_group(
    name = "users",
    packages = [
        "//",
        "//cli/...",
        "//fortran/...",
        "//integration/...",
        "//runtime/...",
        "//sanitizer/...",
        "//tests/...",
    ],
)
