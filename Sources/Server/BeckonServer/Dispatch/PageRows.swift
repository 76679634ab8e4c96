import BeckonDatabase
import BeckonWire

/// The columns of ``Page/rows(for:by:about:under:)``.
enum PageColumn {
    /// With `device`, the place in the audience.
    static let person = 0
    static let device = 1
    /// Null if the device is gone.
    static let owner = 2
    /// Why the device is skipped; null if it is not.
    static let obstacle = 3
    static let token = 4
    /// The ``Courier`` that the token is for.
    static let courier = 5
    static let language = 6
    static let attributes = 7
    static let personID = 8
    /// Null unless the push is encrypted.
    static let key = 9
    /// These two are null unless a ``Courtesy`` needs them.
    static let timeZone = 10
    static let capLedger = 11
    /// Only in a page of retries.
    static let attempts = 12
}

extension Page {
    /// Selects the page's devices as they are now.
    func rows(for receiver: Receiver, by routes: Routes, about topic: TopicRule?, under courtesy: Courtesy?) -> SQL {
        var reach = Reach(receiver, routes)
        if let topic {
            let isOff: SQL = "NOT (\(sql: topic.isOn(for: "d.person_id")))"
            reach.obstacle = "COALESCE(\(sql: reach.obstacle), CASE WHEN \(sql: isOff) THEN \(Outcome.topicOff) END)"
        }
        let zone: SQL = courtesy == nil ? "NULL" : "d.time_zone"
        let ledger: SQL =
            courtesy?.hasCaps == true ? "(SELECT uses FROM cap_ledgers WHERE person_id = d.person_id)" : "NULL"
        let columns: SQL = """
            , d.person_id, \(sql: reach.obstacle), \(sql: reach.token), \(sql: reach.courier), d.language,
            p.attributes, p.external_id, \(sql: reach.key), \(sql: zone), \(sql: ledger)
            """
        if let (after, last) = bounds {
            return run.audience(
                selecting: columns, joining: "JOIN people p ON p.id = d.person_id \(sql: reach.joins)", after: after,
                through: last)
        }
        return """
            SELECT t.person_id, t.device_id \(sql: columns), t.attempts FROM retries t
            LEFT JOIN devices d ON d.id = t.device_id AND (\(run.isBroadcast) = 1 OR d.person_id = t.person_id)
            LEFT JOIN people p ON p.id = d.person_id \(sql: reach.joins)
            WHERE t.run_id = \(run.id) AND t.page_id = \(id)
            """
    }

    /// How a receiver on the device `d` is reached.
    private struct Reach {
        var obstacle = Device.obstacle
        var token: SQL
        var courier: SQL = "CASE WHEN d.environment = 'sandbox' THEN 1 ELSE 0 END"
        var key: SQL = "NULL"
        var joins: SQL = ""

        init(_ receiver: Receiver, _ routes: Routes) {
            switch receiver {
            case .app(let needsPermission, let needsKey):
                let takesFirebase = Self.takesFirebase(routes)
                token = "CASE WHEN \(sql: takesFirebase) THEN d.fcm_token ELSE d.token END"
                courier = "CASE WHEN \(sql: takesFirebase) THEN 2 ELSE \(sql: courier) END"
                if !needsPermission { obstacle = "NULLIF(\(sql: obstacle), \(DeviceStatus.permissionDenied))" }
                guard needsKey else { return }
                key = "d.encryption_key"
                obstacle = """
                    COALESCE(\(sql: obstacle), CASE WHEN d.encryption_key IS NULL THEN \(Outcome.noEncryptionKey) END)
                    """
            case .activity(let address):
                // Neither the permission for notifications nor the ordinary token has a bearing on an activity.
                obstacle = """
                    CASE WHEN d.revoked_at IS NOT NULL THEN \(DeviceStatus.revoked)
                        WHEN d.is_unsubscribed = 1 THEN \(DeviceStatus.unsubscribed)
                        WHEN a.token IS NULL THEN \(Outcome.noActivityToken) END
                    """
                token = "a.token"
                joins = """
                    LEFT JOIN activity_tokens a
                        ON \(sql: ActivityAddress.isUsable) AND a.starts = \(address.starts) AND a.name = \(address.name)
                    """
            }
        }

        /// A device with both tokens goes through Firebase only if APNs cannot reach it.
        private static func takesFirebase(_ routes: Routes) -> SQL {
            let unserved = PushEnvironment.allCases.filter { routes.firebase != nil && routes.apns[$0] == nil }
            let reasons: SQL = unserved.reduce("d.token IS NULL OR d.token_verdict IS NOT NULL") {
                "\(sql: $0) OR d.environment = \($1)"
            }
            return "\(sql: Device.hasLiveFirebaseToken) AND (\(sql: reasons))"
        }
    }
}
