SELECT id FROM sales WHERE qty IN (SELECT target FROM shops)
--= 1
--= 4
--= 5
--= 6

SELECT id FROM sales WHERE qty NOT IN (SELECT target FROM shops)

SELECT id FROM sales WHERE qty NOT IN (SELECT target FROM shops WHERE target IS NOT NULL)
--= 2

SELECT id FROM sales WHERE qty NOT IN (SELECT target FROM nobody)
--= 1
--= 2
--= 3
--= 4
--= 5
--= 6
--= 7

SELECT id, qty IN (SELECT target FROM shops), qty IN (SELECT target FROM nobody), qty NOT IN (SELECT target FROM shops p WHERE p.shop = s.shop) FROM sales s
--= 1,True,False,False
--= 2,NULL,False,True
--= 3,NULL,False,NULL
--= 4,True,False,NULL
--= 5,True,False,True
--= 6,True,False,True
--= 7,NULL,False,True

SELECT id, qty > ALL (SELECT region FROM shops), qty >= ANY (SELECT target FROM shops), qty <> ANY (SELECT region + 2 FROM shops), qty = ALL (SELECT target FROM nobody) FROM sales
--= 1,True,True,True,True
--= 2,False,NULL,True,True
--= 3,NULL,NULL,NULL,True
--= 4,True,True,True,True
--= 5,True,True,True,True
--= 6,False,True,True,True
--= 7,NULL,NULL,NULL,True

SELECT id FROM sales WHERE (shop, qty) IN (SELECT shop, target FROM shops)
--= 1

SELECT id FROM sales s WHERE EXISTS (SELECT * FROM shops p WHERE p.shop = s.shop AND target <> qty) OR NOT EXISTS (SELECT 1 FROM shops WHERE target < qty)
--= 2
--= 3
--= 6
--= 7

SELECT id, EXISTS (SELECT 1 FROM nobody), EXISTS (SELECT count(*) FROM nobody WHERE target = qty) FROM sales
--= 1,False,True
--= 2,False,True
--= 3,False,True
--= 4,False,True
--= 5,False,True
--= 6,False,True
--= 7,False,True

SELECT shop, (SELECT count(*) FROM sales s WHERE s.shop = p.shop), (SELECT coalesce(sum(qty), -1) + region FROM sales s WHERE s.shop = p.shop) FROM shops p
--= north,2,2
--= south,2,8
--= west,0,1
--= NULL,0,1

SELECT shop FROM shops p WHERE 0 = (SELECT count(id) FROM sales s WHERE s.shop = p.shop)
--= west
--= NULL

SELECT shop, (SELECT count(*) FROM sales s WHERE s.shop = p.shop HAVING count(*) < 2), (SELECT count(*) FROM sales WHERE qty > target OR target IS NULL) FROM shops p
--= north,NULL,1
--= south,NULL,7
--= west,0,0
--= NULL,0,3

SELECT id, (SELECT region FROM shops p WHERE p.shop = s.shop), (SELECT target FROM nobody), (SELECT qty + 1) FROM sales s
--= 1,1,NULL,5
--= 2,1,NULL,-2
--= 3,1,NULL,NULL
--= 4,1,NULL,8
--= 5,NULL,NULL,5
--= 6,NULL,NULL,1
--= 7,NULL,NULL,NULL

SELECT id, (SELECT shop FROM shops WHERE target >= qty ORDER BY target LIMIT 1) FROM sales
--= 1,north
--= 2,NULL
--= 3,NULL
--= 4,west
--= 5,north
--= 6,NULL
--= 7,NULL

SELECT shop, sum(qty) FROM sales s GROUP BY shop HAVING sum(qty) < (SELECT max(target) FROM shops p WHERE p.shop <> s.shop)
--= north,1

SELECT id FROM sales a WHERE EXISTS (SELECT 1 FROM shops p WHERE p.shop = a.shop AND EXISTS (SELECT 1 FROM sales b WHERE b.qty = p.target AND b.id > a.id))
--= 1
--= 2

SELECT id, (SELECT sum(n) FROM (SELECT region AS n FROM shops WHERE target < qty UNION SELECT qty) u) FROM sales
--= 1,6
--= 2,-3
--= 3,NULL
--= 4,10
--= 5,6
--= 6,0
--= 7,NULL

SELECT id, (SELECT max(r) FROM (SELECT rank() OVER (ORDER BY id) AS r FROM sales b WHERE b.item = a.item) w) FROM sales a
--= 1,2
--= 2,2
--= 3,2
--= 4,1
--= 5,2
--= 6,NULL
--= 7,1

SELECT id, (WITH near AS (SELECT id FROM sales b WHERE b.item = a.item) SELECT count(*) FROM near x JOIN near y ON x.id <= y.id) FROM sales a
--= 1,3
--= 2,3
--= 3,3
--= 4,1
--= 5,3
--= 6,0
--= 7,1

SELECT sum((SELECT region FROM shops p WHERE p.shop = s.shop)) FROM sales s
--= 4

SELECT id, (SELECT max(target + qty) AS qty FROM shops) FROM sales
--= 1,11
--= 2,4
--= 3,NULL
--= 4,14
--= 5,11
--= 6,7
--= 7,NULL
