SELECT shop, count(*), count(qty), sum(qty), avg(qty), min(item), max(day), sum(price), bool_and(paid), bool_or(paid) FROM sales GROUP BY shop
--= east,1,0,NULL,NULL,5%_off,NULL,NULL,NULL,NULL
--= north,2,2,1,0.5,bolt,2024-02-29,1.35,False,True
--= south,2,1,7,7.0,bolt,2023-12-31,1.25,True,True
--= NULL,2,2,4,2.0,nut,2024-03-01,9.45,False,True

SELECT count(*), count(target), sum(target), avg(target), min(shop), bool_and(target > 0), string_agg(shop, ','), count(DISTINCT shop), array_agg(shop) FROM nobody
--= 0,0,NULL,NULL,NULL,NULL,NULL,0,NULL

SELECT region, count(*) FROM nobody GROUP BY region

SELECT count(DISTINCT qty), sum(DISTINCT qty), avg(DISTINCT price), count(DISTINCT item), sum(qty) FROM sales
--= 4,8,2.7,4,12

SELECT shop IS NULL, sum(DISTINCT qty), count(DISTINCT item) FILTER (WHERE paid), count(*) FILTER (WHERE qty > 0), sum(price) FILTER (WHERE FALSE) FROM sales GROUP BY 1
--= False,8,2,2,NULL
--= True,4,1,1,NULL

SELECT year(day) + 1, qty > 0 AS sold, CASE WHEN qty > 0 THEN 'y' END, count(*) FROM sales GROUP BY year(day), sold
--= 2024,NULL,NULL,1
--= 2025,False,NULL,2
--= 2025,True,y,2
--= NULL,NULL,NULL,1
--= NULL,True,y,1

SELECT shop, item, sum(qty) FROM sales GROUP BY ALL
--= east,5%_off,NULL
--= north,bolt,4
--= north,nut,-3
--= south,bolt,NULL
--= south,Écrou,7
--= NULL,nut,4
--= NULL,NULL,0

SELECT shop, sum(qty) AS qty FROM sales GROUP BY shop HAVING count(qty) > 1 OR max(price) > 1 ORDER BY -sum(kg), 1
--= north,1
--= south,7
--= NULL,4

SELECT shop, sum(qty) AS total FROM sales GROUP BY shop HAVING total > 1 ORDER BY total + 1 DESC
--= south,7
--= NULL,4

SELECT 1 FROM sales HAVING count(*) > 3
--= 1

SELECT shop, item, sum(qty), grouping(shop), grouping(shop, item) FROM sales GROUP BY ROLLUP (shop, item)
--= east,5%_off,NULL,0,0
--= east,NULL,NULL,0,1
--= north,bolt,4,0,0
--= north,nut,-3,0,0
--= north,NULL,1,0,1
--= south,bolt,NULL,0,0
--= south,Écrou,7,0,0
--= south,NULL,7,0,1
--= NULL,nut,4,0,0
--= NULL,NULL,0,0,0
--= NULL,NULL,12,1,3
--= NULL,NULL,4,0,1

SELECT shop, paid, count(DISTINCT qty), sum(DISTINCT qty) FROM sales GROUP BY CUBE (shop, paid) HAVING shop IS NULL
--= NULL,False,1,0
--= NULL,False,2,-3
--= NULL,NULL,0,NULL
--= NULL,NULL,2,4
--= NULL,NULL,4,8
--= NULL,True,1,4
--= NULL,True,2,11

SELECT upper(shop), paid, count(*) FROM sales GROUP BY paid, GROUPING SETS ((upper(shop)), ())
--= EAST,NULL,1
--= NORTH,False,1
--= NORTH,True,1
--= SOUTH,NULL,1
--= SOUTH,True,1
--= NULL,False,1
--= NULL,False,2
--= NULL,NULL,2
--= NULL,True,1
--= NULL,True,3

SELECT region, count(*) FROM nobody GROUP BY ROLLUP (region)
--= NULL,0

SELECT median(qty), stddev(kg), var_pop(qty), corr(qty, kg), covar_pop(qty, kg), quantile_cont(kg, 0.25), percentile_cont(0.25) WITHIN GROUP (ORDER BY kg DESC), count_if(paid), mode(qty) FROM sales
--= 4.0,1.4317821063276353,12.24,-0.8570745344089282,-3.84,0.0,0.5,3,4

SELECT shop, string_agg(item, '+' ORDER BY id DESC), first(qty ORDER BY id DESC), max_by(id, kg), min_by(id, kg) FROM sales GROUP BY shop
--= east,5%_off,NULL,NULL,NULL
--= north,nut+bolt,-3,2,1
--= south,Écrou+bolt,7,4,4
--= NULL,nut,0,5,6

SELECT stddev(qty), var_pop(qty), corr(qty, NULL) FROM sales WHERE id = 1
--= NULL,0.0,NULL

SELECT CASE WHEN FALSE THEN id ELSE qty END + 1, kg = NULL, count(*) FROM sales GROUP BY CASE WHEN FALSE THEN id ELSE qty END, kg = NULL
--= -2,NULL,1
--= 1,NULL,1
--= 5,NULL,2
--= 8,NULL,1
--= NULL,NULL,2

SELECT k, sum(v), sum(v * 0.5e0), sum(CAST(v AS FLOAT)), sum(v * 0.5) FROM (VALUES ('cancels', 1), ('none', NULL), ('zero', 0), ('cancels', -1), ('positive', NULL), ('positive', 2), ('negative', -2), ('zero', NULL)) t(k, v) GROUP BY k
--= cancels,0,0.0,0.0,0.0
--= negative,-2,-1.0,-2.0,-1.0
--= none,NULL,NULL,NULL,NULL
--= positive,2,1.0,2.0,1.0
--= zero,0,0.0,0.0,0.0
