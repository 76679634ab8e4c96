import BeckonWire

/// Why a push did not go, for somebody who has never heard of APNs.
struct PlainReason: Sendable, Equatable {
    /// Reads on from "because".
    let cause: String
    let cure: String

    init(_ cause: String, cure: String) {
        self.cause = cause
        self.cure = cure
    }

    /// - Parameters:
    ///   - reason: Of an outcome or a retry, whether or not it is known.
    ///   - detail: The outcome's, which for a missing value is its name.
    init(_ reason: String, detail: String? = nil) {
        if reason == Outcome.missingValue, let name = detail, name.hasPrefix("event.") {
            self.init(
                "the text uses “\(name)”, and the event had no value that fits",
                cure: "Give “\(name)” a default in the campaign's text, or have the app send that property.")
        } else if reason == Outcome.missingValue, let name = detail {
            self.init(
                "the text uses “\(name)”, and this person had no value for it",
                cure: "Give “\(name)” a default in the text, or set it for this person, and send the message again.")
        } else if let known = Self.known[reason] {
            self = known
        } else if reason.hasPrefix("HTTP"), let status = Int(reason.dropFirst(4)) {
            self.init(
                "the push service, or a proxy before it, answered with error \(status) and no reason",
                cure: status >= 500 ? Self.sendLater : Self.checkNetwork)
        } else {
            self.init(
                "the push service gave a reason that Beckon does not know, “\(reason)”",
                cure: "Ask a developer to look up “\(reason)” in Apple's or Firebase's documentation.")
        }
    }

    var title: String { cause.withCapital }

    static let known: [String: PlainReason] = Dictionary(
        uniqueKeysWithValues: (ofDevices + ofRules + ofMessages + ofCredentials + ofServices).flatMap {
            reasons, words in
            reasons.map { ($0, words) }
        })

    private typealias Entry = (reasons: [String], words: PlainReason)

    private static func entry(_ reasons: String..., cause: String, cure: String) -> Entry {
        (reasons, PlainReason(cause, cure: cure))
    }

    private static let sendLater = "Nothing is wrong with the message. If it has not gone, send it again later."
    private static let checkNetwork =
        "Ask whoever runs the server to check its connection to Apple and Google, and any proxy or firewall between."
    private static let checkToken =
        "Ask a developer to check that the token is from this app, and whether it is for production or the sandbox. "
        + "New credentials, or an import with the right environment, make Beckon try it again."
    private static let awaitReinstall = "Nothing needs doing. Pushes go again if the person installs and opens the app."

    private static let ofDevices: [Entry] = [
        entry(
            DeviceStatus.noToken.rawValue, cause: "the device had no push token",
            cure:
                "Ask the person to open the app while online. If many lack one, ask a developer to run `beckon doctor`."
        ),
        entry(
            DeviceStatus.unsubscribed.rawValue, cause: "the person had opted out of pushes in the app",
            cure: "Only the person can opt in again, in the app. An inbox or in-app message needs no push."),
        entry(
            DeviceStatus.permissionDenied.rawValue, cause: "notifications were turned off in the phone's settings",
            cure: "Ask the person to allow them under Settings, Notifications, and then to open the app."),
        entry(
            DeviceStatus.tokenUnregistered.rawValue, cause: "the app was already known to be gone from the phone",
            cure: awaitReinstall),
        entry(
            DeviceStatus.tokenRefused.rawValue, cause: "the device's push token had been refused before",
            cure: checkToken),
        entry(
            DeviceStatus.revoked.rawValue, cause: "the device had been revoked",
            cure: "Nothing needs doing: a device is revoked when it is lost, and stays cut off."),
        entry(
            Outcome.deviceGone, cause: "the device was removed or changed hands before the next try",
            cure: "Nothing needs doing. Send the message again if the person has logged in since."),
        entry(
            Outcome.noEncryptionKey, cause: "the device had no usable key for encrypted pushes",
            cure: "Ask the person to update and open the app, or send the message without encryption."),
        entry(
            Outcome.noActivityToken, cause: "the Live Activity was not running, or could not be started, on the device",
            cure: "Start the activity first, and check that the person allows Live Activities for the app."),
        entry("Unregistered", cause: "Apple said that the app is gone from the phone", cure: awaitReinstall),
        entry("UNREGISTERED", cause: "Firebase said that the app is gone from the phone", cure: awaitReinstall),
        entry(
            "ExpiredToken", cause: "the device's push token had expired",
            cure: "Ask the person to open the app, which gives it a new one."),
        entry("BadDeviceToken", cause: "Apple did not recognise the device's push token", cure: checkToken),
        entry(
            "DeviceTokenNotForTopic", cause: "the device's push token belongs to another app",
            cure: "Check the app's bundle id in Beckon, and that imported tokens came from this app."),
        entry(
            "BadFCMToken", cause: "Firebase did not recognise the device's push token",
            cure: "Ask the person to open the app. If the token was imported, check the file's `fcm_token` column."),
        entry(
            "SENDER_ID_MISMATCH", cause: "the device's push token belongs to another Firebase project",
            cure: "Upload a service account of the Firebase project that the app is built with."),
        entry(
            "TooManyRequests", cause: "the device had been sent too many pushes in a short time",
            cure: "Send this person fewer pushes, or leave more time between them."),
    ]

    private static let ofRules: [Entry] = [
        entry(
            Outcome.topicOff, cause: "the person was not subscribed to its topic",
            cure: "Only the person should change that, in the app. A marketing topic is off until they turn it on."),
        entry(
            Outcome.capped, cause: "the person had already had as many pushes as the app's caps allow",
            cure: "Send fewer, or raise the caps in Settings. Mark a message as transactional if it must arrive."),
        entry(
            Outcome.quietHours, cause: "it would have expired before the quiet hours ended",
            cure: "Give it a later expiry, or send it at a local time outside the quiet hours."),
    ]

    private static let ofMessages: [Entry] = [
        entry(
            Outcome.missingValue, cause: "the text uses an attribute that the person did not have",
            cure: "Give the attribute a default in the text, or set it for these people. Each outcome names it."),
        entry(
            Outcome.joinedLater, cause: "the person joined after the inbox message that it points at was posted",
            cure: Explanation.sendAgain),
        entry(
            Outcome.payloadTooLarge, cause: "the push was too large with the person's values filled in",
            cure: "Shorten the title, link or custom data, or the attributes that they use."),
        entry(
            "PayloadTooLarge", cause: "Apple found the push too large", cure: "Shorten the text or the custom data."),
        entry(
            Outcome.expired, cause: "its expiry time had passed",
            cure: "Send it again with a later expiry, or with none."),
        entry(
            "BadCollapseId", cause: "its collapse id was not valid",
            cure: "Use a collapse id of at most 64 bytes, with no space at either end."),
        entry(
            "BadExpirationDate", "BadMessageId", "BadPriority", "DuplicateHeaders", "InvalidPushType",
            "MissingDeviceToken", "MissingTopic", "PayloadEmpty", "BadPath", "MethodNotAllowed",
            cause: "Apple found the request malformed",
            cure:
                "Ask whoever runs the server whether a proxy alters requests to Apple. If none does, report it as a fault in Beckon."
        ),
        entry(
            "INVALID_ARGUMENT", cause: "Firebase found something in the push that it does not allow",
            cure: "Ask a developer to check the push's size and custom data. An outcome's detail may name the field."),
    ]

    private static let ofCredentials: [Entry] = [
        entry(
            Outcome.noCredentials, cause: "the app had no push credentials for this kind of device",
            cure: "Ask an owner to upload Apple's key for both production and the sandbox, or the Firebase file."),
        entry(
            Outcome.needsTokenKey, cause: "Live Activities cannot be sent with a certificate",
            cure: "Ask an owner to upload a .p8 key from Apple in place of the certificate."),
        entry(
            "BadTopic", "TopicDisallowed", cause: "Apple's credentials are not for the app's bundle id",
            cure: "Ask an owner to correct the bundle id, or to upload credentials that are for it."),
        entry(
            "BadCertificate", "CertificateRefused", cause: "Apple refused the push certificate",
            cure: "Ask an owner to upload a .p8 key or a new certificate."),
        entry(
            "CertificateExpired", cause: "the push certificate had expired",
            cure: "Ask an owner to upload a new certificate, or a .p8 key, which does not expire."),
        entry(
            "BadCertificateEnvironment", "BadEnvironmentKeyIdInToken", "BadEnvironmentKeyInToken",
            cause: "Apple's credentials are for the other environment, production or sandbox",
            cure: "Ask an owner to upload credentials for the environment that these devices use."),
        entry(
            "InvalidProviderToken", "MissingProviderToken", "Forbidden", "UnrelatedKeyIdInToken",
            cause: "Apple did not accept the app's push key",
            cure: "Ask an owner to check the key id and team id, and that the key has not been revoked at Apple."),
        entry(
            "ExpiredProviderToken", cause: "Apple took the server's sign-in to be out of date",
            cure: "Ask whoever runs the server to check its clock."),
        entry(
            "TooManyProviderTokenUpdates", cause: "Apple saw too many sign-ins with the app's push key",
            cure: "If another service sends with the same key, ask an owner to give Beckon a key of its own."),
        entry(
            "NoProviderToken", cause: "the server could not sign in to Apple",
            cure: "Ask whoever runs the server to check its log and its database."),
        entry(
            "THIRD_PARTY_AUTH_ERROR", cause: "Apple did not accept the key that the Firebase project holds",
            cure: "Ask a developer to upload Apple's key for this app in Firebase's console, under Cloud Messaging."),
        entry(
            "ServiceAccountRefused", "UNAUTHENTICATED", cause: "Google did not accept the Firebase service account",
            cure: "Ask an owner to upload a new Firebase file, and whoever runs the server to check its clock."),
        entry(
            "PERMISSION_DENIED", "NOT_FOUND", cause: "the Firebase service account may not send for its project",
            cure: "Ask a developer to enable the project's Cloud Messaging API and to grant the account its use."),
    ]

    private static let ofServices: [Entry] = [
        entry(
            "InternalServerError", "ServiceUnavailable", "Shutdown", cause: "Apple's push service was out of order",
            cure: sendLater),
        entry(
            "INTERNAL", "UNAVAILABLE", "UNSPECIFIED_ERROR", "UNKNOWN", "DEADLINE_EXCEEDED",
            cause: "Firebase was out of order", cure: sendLater),
        entry(
            "QUOTA_EXCEEDED", "RESOURCE_EXHAUSTED", cause: "the Firebase project had used up its sending quota",
            cure: "Ask Google for a higher quota, or send to fewer people at once."),
        entry("NoAccessToken", cause: "the server could not sign in to Google", cure: checkNetwork),
        entry("ConnectionFailed", cause: "the server could not reach the push service", cure: checkNetwork),
        entry(
            "ConnectionLost", "StreamReset", "IdleTimeout", cause: "the connection to the push service broke off",
            cure: checkNetwork),
        entry("Timeout", cause: "the push service did not answer in time", cure: checkNetwork),
        entry(
            "UntrustedServer", cause: "the server could not confirm that it was talking to the real push service",
            cure: "Ask whoever runs the server to check its root certificates, and any proxy that inspects traffic."),
        entry("SenderStopped", cause: "the server was stopped during the send", cure: sendLater),
    ]
}

extension String {
    var withCapital: String { prefix(1).uppercased() + dropFirst() }
}
