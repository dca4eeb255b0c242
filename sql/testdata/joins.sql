SELECT id, region FROM sales s JOIN shops p ON s.shop = p.shop
--= 1,1
--= 2,1
--= 3,1
--= 4,1

SELECT id, region FROM sales s, shops p WHERE s.shop IS NOT DISTINCT FROM p.shop
--= 1,1
--= 2,1
--= 3,1
--= 4,1
--= 5,2
--= 6,2

SELECT id, region FROM sales s LEFT JOIN shops p ON s.shop = p.shop AND qty > 0
--= 1,1
--= 2,NULL
--= 3,NULL
--= 4,1
--= 5,NULL
--= 6,NULL
--= 7,NULL

SELECT id, p.shop FROM sales s RIGHT OUTER JOIN shops p ON qty = target AND paid
--= 1,north
--= 4,west
--= 5,north
--= NULL,south
--= NULL,NULL

SELECT id, p.shop FROM sales s FULL JOIN shops p ON qty > target
--= 1,NULL
--= 2,NULL
--= 3,NULL
--= 4,north
--= 4,NULL
--= 5,NULL
--= 6,NULL
--= 7,NULL
--= NULL,south
--= NULL,west

SELECT id FROM sales s SEMI JOIN shops p ON qty <= target
--= 1
--= 2
--= 4
--= 5
--= 6

SELECT id FROM sales s ANTI JOIN shops p ON s.shop = p.shop
--= 5
--= 6
--= 7

SELECT * FROM shops FULL JOIN (SELECT id, shop FROM sales) s USING (shop)
--= east,NULL,NULL,7
--= north,1,4,1
--= north,1,4,2
--= south,1,NULL,3
--= south,1,NULL,4
--= west,2,7,NULL
--= NULL,2,0,NULL
--= NULL,NULL,NULL,5
--= NULL,NULL,NULL,6

SELECT shop, shops.shop, s.shop FROM shops RIGHT JOIN (SELECT shop FROM sales) s USING (SHOP)
--= east,NULL,east
--= north,north,north
--= north,north,north
--= south,south,south
--= south,south,south
--= NULL,NULL,NULL
--= NULL,NULL,NULL

SELECT shop, target, region, id FROM shops NATURAL JOIN (SELECT id, shop, qty AS target FROM sales) s
--= north,4,1,1

SELECT id, one FROM sales s LEFT JOIN (SELECT shop, 1 AS one FROM shops) p ON s.shop = p.shop
--= 1,1
--= 2,1
--= 3,1
--= 4,1
--= 5,NULL
--= 6,NULL
--= 7,NULL

SELECT a.id, b.id, c.region FROM sales a LEFT JOIN (sales b JOIN shops c ON b.shop = c.shop) ON a.id = b.id + 1
--= 1,NULL,NULL
--= 2,1,1
--= 3,2,1
--= 4,3,1
--= 5,4,1
--= 6,NULL,NULL
--= 7,NULL,NULL

SELECT id, target FROM sales JOIN shops ON kg * 8 = target OR price - 8 = target
--= 1,4
--= 5,4
--= 6,0

SELECT count(*) FROM sales CROSS JOIN shops LEFT JOIN nobody ON TRUE
--= 28

SELECT id, p.shop FROM sales s LEFT JOIN shops p ON s.shop = p.shop AND p.target IN (SELECT qty FROM sales)
--= 1,north
--= 2,north
--= 3,NULL
--= 4,NULL
--= 5,NULL
--= 6,NULL
--= 7,NULL

SELECT p.shop, id FROM shops p LEFT JOIN LATERAL (SELECT id FROM sales s WHERE s.shop = p.shop ORDER BY kg DESC LIMIT 1) top ON TRUE
--= north,2
--= south,4
--= west,NULL
--= NULL,NULL
