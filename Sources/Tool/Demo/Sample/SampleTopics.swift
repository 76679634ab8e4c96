import BeckonWire

extension Backend {
    /// What the sample shop's customers can turn on and off.
    func defineSampleTopics() async throws {
        try await call(
            "PUT", "/topics/orders",
            [
                "title": [
                    "en": "Order updates", "de": "Bestellungen", "pt": "Pedidos", "fr": "Commandes", "ja": "注文の状況",
                    "ar": "تحديثات الطلبات",
                ],
                "description": [
                    "en": "When your order ships and arrives.",
                    "de": "Wenn deine Bestellung versandt wird und ankommt.",
                    "pt": "Quando seu pedido é enviado e entregue.", "fr": "Quand votre commande part et arrive.",
                    "ja": "注文の発送時と到着時。", "ar": "عند شحن طلبك ووصوله.",
                ],
                "marketing": false,
            ])
        try await call(
            "PUT", "/topics/offers",
            [
                "title": [
                    "en": "Offers", "de": "Angebote", "pt": "Ofertas", "fr": "Offres", "ja": "お得な情報", "ar": "العروض",
                ],
                "description": [
                    "en": "Sales and new products, about once a week.",
                    "de": "Rabatte und Neues, etwa einmal pro Woche.",
                    "pt": "Promoções e novidades, cerca de uma vez por semana.",
                    "fr": "Promotions et nouveautés, environ une fois par semaine.", "ja": "セールや新商品を週に1回ほど。",
                    "ar": "تخفيضات ومنتجات جديدة، مرة في الأسبوع تقريبًا.",
                ],
            ])
    }
}
