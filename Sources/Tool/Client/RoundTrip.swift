import BeckonWire
import Foundation

#if os(Linux)
import FoundationNetworking
#endif

/// Requests and their whole answers, over connections that the process shares.
final class RoundTrip: NSObject, URLSessionDataDelegate {
    private struct Pending {
        let caller: CheckedContinuation<(HTTPURLResponse, Data), any Error>
        let progress: (@Sendable (Int) -> Void)?
        let line: (@Sendable (Data) -> Void)?
        var body = Data()
    }

    private static let delegate = RoundTrip()
    private static let session: URLSession = {
        let configuration = URLSessionConfiguration.ephemeral
        configuration.urlCache = nil
        configuration.httpShouldSetCookies = false
        configuration.timeoutIntervalForRequest = 86_400
        return URLSession(configuration: configuration, delegate: delegate, delegateQueue: nil)
    }()

    private let pending = Locked<[Int: Pending]>([:])

    /// If `line` is given, it gets each line of the answer as it comes, and only the last is kept.
    static func perform(
        _ request: URLRequest, file: URL?, progress: (@Sendable (Int) -> Void)?, line: (@Sendable (Data) -> Void)?
    ) async throws
        -> (HTTPURLResponse, Data)
    {
        let task: URLSessionTask =
            file.map { session.uploadTask(with: request, fromFile: $0) } ?? session.dataTask(with: request)
        return try await withCheckedThrowingContinuation { caller in
            delegate.pending.withLock {
                $0[task.taskIdentifier] = Pending(caller: caller, progress: progress, line: line)
            }
            task.resume()
        }
    }

    func urlSession(
        _ session: URLSession, task: URLSessionTask, didSendBodyData bytesSent: Int64, totalBytesSent: Int64,
        totalBytesExpectedToSend: Int64
    ) {
        pending.withLock { $0[task.taskIdentifier]?.progress }?(Int(totalBytesSent))
    }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
        pending.withLock { all in
            let id = dataTask.taskIdentifier
            all[id]?.body.append(data)
            guard let line = all[id]?.line, let body = all[id]?.body else { return }
            let lines = body.split(separator: UInt8(ascii: "\n"))
            for complete in lines.dropLast(body.last == UInt8(ascii: "\n") ? 0 : 1) { line(complete) }
            if let last = lines.last { all[id]?.body = Data(body[last.startIndex...]) }
        }
    }

    func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
        guard let ended = pending.withLock({ $0.removeValue(forKey: task.taskIdentifier) }) else { return }
        guard error == nil, let response = task.response as? HTTPURLResponse else {
            return ended.caller.resume(throwing: error ?? URLError(.badServerResponse))
        }
        ended.caller.resume(returning: (response, ended.body))
    }

    /// A redirect would take the key to a server that nobody named.
    func urlSession(
        _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
        newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) {
        completionHandler(nil)
    }
}
