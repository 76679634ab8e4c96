import BeckonDatabase
import BeckonWire

/// A share of a run's work, which one server holds for a while.
struct Page: Sendable {
    let id: Int64
    /// Grows with each new holder. A commit with an older number is refused.
    let fence: Int64
    let run: Run
    /// At most this many pushes.
    let size: Int
    /// The part of the audience; `nil` for a page of retries, whose rows name the page.
    let bounds: (after: Place, last: Place)?

    var priority: Database.Priority { run.isUrgent ? .interactive : .bulk }
}

extension Transaction {
    /// A dead server's pages are taken over after this long.
    static let leaseSeconds = 20.0

    private var leaseEnd: SQL { "\(dialect: .now) + \(Int(Self.leaseSeconds * 1000))" }

    /// Leases as much work as fits: abandoned pages first, then small runs, then large ones in turn.
    func leasePages(into window: SendWindow, at now: Timestamp) throws -> [Page] {
        var window = window
        var pages = try takeOverPages(into: &window)
        for isUrgent in [true, false] {
            while window.room(isUrgent: isUrgent) > 0,
                let run = try dueRun(isUrgent: isUrgent, sharing: window, at: now)
            {
                guard let page = try leaseAllowedPage(of: run, window.room(for: run), at: now) else { continue }
                window.add(page)
                pages.append(page)
            }
        }
        return pages
    }

    /// Also sees a run that leasing passed over because another transaction held it.
    func hasDueRun(at now: Timestamp) throws -> Bool {
        try exists("SELECT 1 FROM runs r WHERE r.due_at <= \(now) AND \(sql: Pace.allowRun(at: now))")
    }

    func renewLeases(of pages: [Page]) throws {
        for page in pages {
            try execute(
                "UPDATE pages SET leased_until = \(sql: leaseEnd) WHERE id = \(page.id) AND fence = \(page.fence)")
        }
    }

    func expireAllLeases() throws { try execute("UPDATE pages SET leased_until = 0") }

    /// Ends the lease, and returns whether this server still held it.
    func release(_ page: Page) throws -> Bool {
        try execute("DELETE FROM pages WHERE id = \(page.id) AND fence = \(page.fence)") > 0
    }

    private func takeOverPages(into window: inout SendWindow) throws -> [Page] {
        let abandoned = try all(
            """
            SELECT \(sql: Run.columns), p.id, p.fence + 1, p.size, p.after_person, p.after_device, p.last_person, p.last_device
            FROM pages p CROSS JOIN runs r
            WHERE r.id = p.run_id AND p.leased_until <= \(dialect: .now) AND r.state <> \(RunState.paused)
            ORDER BY r.is_urgent DESC, p.id LIMIT 100 \(dialect: .skippingLocked)
            """
        ) { row in
            let (run, id, fence, size) = try (Run(&row), row.next(Int64.self), row.next(Int64.self), row.next(Int.self))
            let bounds = try row.next(Int64?.self).map {
                try (Place(person: $0, device: row.next()), Place(person: row.next(), device: row.next()))
            }
            return Page(id: id, fence: fence, run: run, size: size, bounds: bounds)
        }
        return try abandoned.filter { page in
            guard !window.holds(page) else { return false }
            guard page.run.state == .sending else {
                try execute("DELETE FROM pages WHERE id = \(page.id)")
                return false
            }
            guard page.size <= window.room(isUrgent: page.run.isUrgent) else { return false }
            try execute("UPDATE pages SET fence = \(page.fence), leased_until = \(sql: leaseEnd) WHERE id = \(page.id)")
            window.add(page)
            return true
        }
    }

    /// Of the large runs, the one whose app holds the least of the window, so that a stalled app cannot fill it.
    private func dueRun(isUrgent: Bool, sharing window: SendWindow, at now: Timestamp) throws -> Run? {
        func due(_ order: SQL) throws -> Run? {
            try first(
                """
                SELECT \(sql: Run.columns) FROM runs r WHERE r.is_urgent = \(isUrgent) AND r.due_at <= \(now)
                    AND NOT (r.app_id \(in: window.fullApps)) AND \(sql: Pace.allowRun(at: now))
                ORDER BY \(sql: order) LIMIT 1 \(dialect: .skippingLocked)
                """, Run.init)
        }
        return try due(isUrgent ? "r.due_at, r.id" : "r.app_id \(in: window.busiestApps), r.due_at, r.id")
    }

    private func leaseRetries(of run: Run, _ limit: Int, at now: Timestamp) throws -> Page? {
        let devices: [Int64] = try values(
            "SELECT device_id FROM retries WHERE run_id = \(run.id) AND page_id = 0 AND due_at <= \(now) ORDER BY due_at LIMIT \(limit)"
        )
        guard !devices.isEmpty else { return nil }
        let page = try createPage(of: run, size: devices.count, bounds: nil)
        try execute("UPDATE retries SET page_id = \(page.id) WHERE run_id = \(run.id) AND device_id \(in: devices)")
        return page
    }

    /// Asked at each page, so that neither a send rate nor the pause of all marketing has a gap between servers.
    private func leaseAllowedPage(of run: Run, _ limit: Int, at now: Timestamp) throws -> Page? {
        guard try !holdsBack(run.handling, in: run.appID) else {
            try pause(run.id, .forMarketing)
            return nil
        }
        let paces = try lockPaces(of: run)
        let limit = paces.reduce(limit) { min($0, $1.room(at: now)) }
        guard limit > 0, let page = try leasePage(of: run, limit, at: now) else { return nil }
        try charge(page.size, to: paces, in: run.appID, at: now)
        return page
    }

    /// Retries go before the rest of the audience. Either way the run is rescheduled, which puts it behind the others.
    private func leasePage(of run: Run, _ limit: Int, at now: Timestamp) throws -> Page? {
        let retries = try leaseRetries(of: run, limit, at: now)
        guard retries == nil, run.cursor != .end else {
            try reschedule(run, at: now)
            return retries
        }
        let places = try run.nextPlaces(limit, self)
        let last = places.dropFirst(limit - 1).first ?? .end
        let page = places.isEmpty ? nil : try createPage(of: run, size: places.count, bounds: (run.cursor, last))
        let moved = try updateRun(
            run.id, "cursor_person = \(last.person), cursor_device = \(last.device), due_at = \(now)")
        if last == .end { try reschedule(moved, at: now) }
        return page
    }

    private func createPage(of run: Run, size: Int, bounds: (after: Place, last: Place)?) throws -> Page {
        let id: Int64 = try required(
            """
            INSERT INTO pages (run_id, size, fence, leased_until, after_person, after_device, last_person, last_device)
            VALUES (\(run.id), \(size), 1, \(sql: leaseEnd), \(bounds?.after.person), \(bounds?.after.device),
                \(bounds?.last.person), \(bounds?.last.device))
            RETURNING id
            """)
        return Page(id: id, fence: 1, run: run, size: size, bounds: bounds)
    }
}
