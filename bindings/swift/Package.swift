// swift-tools-version: 6.0
// Run ./build first, which writes the generated sources.

import PackageDescription

let package = Package(
    name: "Countersign",
    platforms: [.iOS(.v16), .macOS(.v13)],
    products: [.library(name: "Countersign", targets: ["Countersign"])],
    targets: [
        .systemLibrary(name: "CountersignNativeFFI"),
        .target(name: "CountersignNative", dependencies: ["CountersignNativeFFI"]),
        .target(name: "Countersign", dependencies: ["CountersignNative"]),

        .executableTarget(name: "First", dependencies: ["Countersign"], path: "Examples/First"),
        .executableTarget(name: "Console", dependencies: ["Countersign"], path: "Examples/Console"),

        .target(name: "Support", dependencies: ["Countersign"], path: "Tests/Support"),
        .executableTarget(name: "Driver", dependencies: ["Support"], path: "Tests/Driver"),
        .executableTarget(name: "Victim", dependencies: ["Support"], path: "Tests/Victim"),
        .executableTarget(name: "Samples", dependencies: ["Countersign"], path: "Tests/Samples"),
        .executableTarget(name: "Bench", dependencies: ["Support"], path: "Tests/Bench"),
        .testTarget(name: "CountersignTests", dependencies: ["Support"]),
    ]
)
