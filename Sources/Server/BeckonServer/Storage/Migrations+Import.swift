import BeckonDatabase

extension Migrations {
    static let imports: [SQL] = [
        // Numbers of devices that an import has yet to store. See `DeviceReservation`.
        """
        CREATE TABLE reserved_devices (
            app_id BIGINT NOT NULL, first_id BIGINT NOT NULL, last_id BIGINT NOT NULL, PRIMARY KEY (app_id, last_id))
        \(dialect: .clustered)
        """
    ]
}
