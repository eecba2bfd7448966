import Foundation

/// A value that tools, models and tests share.
package final class Locked<Value: Sendable>: @unchecked Sendable {
    private let lock = NSLock()
    private var stored: Value

    package init(_ value: Value) { stored = value }

    package var value: Value { lock.withLock { stored } }

    package func change(_ change: (inout Value) -> Void) { lock.withLock { change(&stored) } }
}
