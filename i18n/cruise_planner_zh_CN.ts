<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>CruisePlanner</name>
    <message>
      <source>"{column}" was read as leading from each row to the next.</source>
      <translation>“{column}”按从每行到下一行的消耗读取。</translation>
    </message>
    <message>
      <source>"{crs}" is not a known coordinate system for {file}. Give a code such as EPSG:4326.</source>
      <translation>“{crs}”不是可用于 {file} 的已知坐标系。请给出 EPSG:4326 这样的代码。</translation>
    </message>
    <message>
      <source>"{field}" holds times but was not used. If they bound the pickup, choose it as a time field.</source>
      <translation>“{field}”含有时间但未被使用。若它限定了接送时间，请将其选为时间字段。</translation>
    </message>
    <message>
      <source>"{first}" and "{second}" overlap. Keep them apart, or one within the other.</source>
      <translation>“{first}”与“{second}”相互重叠。请将两者分开，或让一个完全包含在另一个之内。</translation>
    </message>
    <message>
      <source>"{setting}" applies to a layer or file, and none is given. Add one.</source>
      <translation>“{setting}”只适用于图层或文件，但未提供。请添加一个。</translation>
    </message>
    <message>
      <source>"{text}" is not a clear period. Give days, hours and a headway, like this: {example}</source>
      <translation>“{text}”不是明确的时段。请依次写出日期、时间和发车间隔，例如：{example}</translation>
    </message>
    <message>
      <source>"{text}" is not a list of numbers, such as 4,6,8.</source>
      <translation>“{text}”不是数字列表，应形如 4,6,8。</translation>
    </message>
    <message>
      <source>"{text}" is not a point. Give longitude, then latitude, such as 6.091,50.768.</source>
      <translation>“{text}”不是一个点。请先写经度再写纬度，例如 6.091,50.768。</translation>
    </message>
    <message>
      <source>"{text}" is not a turn. Give longitude and latitude of points before, at and after it.</source>
      <translation>“{text}”不是一个转向。请给出转向前、转向处和转向后各点的经纬度。</translation>
    </message>
    <message>
      <source>"{text}" is not a window of time. Write it like this: 14:00-16:00</source>
      <translation>“{text}”不是时段。请这样书写：14:00-16:00</translation>
    </message>
    <message>
      <source>"{text}" lacks an equals sign. Write it like this: Collector=secondary</source>
      <translation>“{text}”缺少等号。请这样写：Collector=secondary</translation>
    </message>
    <message>
      <source>"{wanted}" fits several options. Give the number of a route: {known}.</source>
      <translation>“{wanted}”对应多个方案。请填写线路编号：{known}。</translation>
    </message>
    <message>
      <source>(empty)</source>
      <translation>（空）</translation>
    </message>
    <message>
      <source>(none found)</source>
      <translation>（未找到）</translation>
    </message>
    <message>
      <source>(unnamed road)</source>
      <translation>（无名道路）</translation>
    </message>
    <message>
      <source>* New stop. Each place counts at its nearest stop.</source>
      <translation>* 新设站点。每个兴趣点计入最近的站点。</translation>
    </message>
    <message>
      <source>1,000 m at a stop and 5,000 m for the whole way</source>
      <translation>往返车站 1,000 米，全程步行 5,000 米</translation>
    </message>
    <message>
      <source>2 allows one transfer.</source>
      <translation>2 表示允许换乘一次。</translation>
    </message>
    <message>
      <source>2 doubles the time that turns take.</source>
      <translation>设为 2 时，转弯耗时加倍。</translation>
    </message>
    <message>
      <source>20 min, or the headway</source>
      <translation>20 分钟，或发车间隔</translation>
    </message>
    <message>
      <source>25 is one o'clock at night.</source>
      <translation>25 表示次日凌晨一点。</translation>
    </message>
    <message>
      <source>3 to 10, by their requests</source>
      <translation>3 至 10 天，视请求数而定</translation>
    </message>
    <message>
      <source>6.5 is half past six.</source>
      <translation>6.5 表示六点半。</translation>
    </message>
    <message>
      <source>A booking has no pickup time: {row}. Give each one, in a field such as "time".</source>
      <translation>有一条预约没有上车时间：{row}。请为每条预约给出时间，例如放在“time”字段中。</translation>
    </message>
    <message>
      <source>A bus can serve fewer than two of this route's stops, and drive on. Choose another route.</source>
      <translation>这条线路上，公交车能停靠并继续行驶的站点不足两个。请选择其他线路。</translation>
    </message>
    <message>
      <source>A bus leaves at {first}, {days}.</source>
      <translation>{days} {first} 发车一班。</translation>
    </message>
    <message>
      <source>A bus leaves every {headway} min between {first} and {last}, {days}.</source>
      <translation>{days} {first} 至 {last} 每 {headway} 分钟发一班车。</translation>
    </message>
    <message>
      <source>A bus line uses this road, but the data closes it to this vehicle. Open it if buses do fit.</source>
      <translation>有公交线路使用这条道路，但数据显示该车型不可通行。若公交车确能通过，请将其开放。</translation>
    </message>
    <message>
      <source>A bus may no longer drive a locked stretch, or reach a stop that you set. Unlock the route, or move the stop.</source>
      <translation>公交车已无法驶过锁定的路段，或无法到达您设置的站点。请解锁线路，或移动该站点。</translation>
    </message>
    <message>
      <source>A bus that leaves the depot cannot come back to it. Move the depot.</source>
      <translation>公交车离开场站后无法返回。请移动场站。</translation>
    </message>
    <message>
      <source>A code cannot be mapped to {meanings}. Choose one of: {choices}.</source>
      <translation>代码不能对应为 {meanings}。请从中选择：{choices}。</translation>
    </message>
    <message>
      <source>A coordinate</source>
      <translation>坐标</translation>
    </message>
    <message>
      <source>A count of riders needs a head count to go with it. Add homes or trips, or clear it.</source>
      <translation>实测乘客数需要配合人口数使用。请添加住宅或出行数据，或清除此项。</translation>
    </message>
    <message>
      <source>A date picks the day of a GTFS feed, and none is given. Add one, or clear the date.</source>
      <translation>日期用于选取 GTFS 数据中的某一天，但未提供 GTFS 数据。请添加数据或清除日期。</translation>
    </message>
    <message>
      <source>A day of real requests to replay instead, each with a pickup, a drop-off and a time.</source>
      <translation>改为回放一天的真实请求，每条包含上车点、下车点和时间。</translation>
    </message>
    <message>
      <source>A day's on today's lines, or else on the existing service. It calibrates the estimate.</source>
      <translation>现状线路（若无则为现有公交）一天的乘客数，用于标定估计值。</translation>
    </message>
    <message>
      <source>A day's trips: from_lon, from_lat, to_lon, to_lat and trips; or with zones, origin, destination and trips, or a matrix. Without them, trips are estimated.</source>
      <translation>一天的出行：from_lon、from_lat、to_lon、to_lat 和 trips；或配合交通小区使用 origin、destination 和 trips，或矩阵。未提供时估算出行。</translation>
    </message>
    <message>
      <source>A graph holds no turn restrictions: every turn is assumed to be allowed.</source>
      <translation>图数据不含转向限制：假定所有转向都允许。</translation>
    </message>
    <message>
      <source>A label for the cost, such as EUR.</source>
      <translation>成本的货币名称，例如 CNY。</translation>
    </message>
    <message>
      <source>A lap takes {time}.</source>
      <translation>每圈用时 {time}。</translation>
    </message>
    <message>
      <source>A layer or table of points or zones, each with an id.</source>
      <translation>点或小区的图层或表格，每个都带有编号。</translation>
    </message>
    <message>
      <source>A line layer of this project.</source>
      <translation>此工程中的线图层。</translation>
    </message>
    <message>
      <source>A line layer with one line for each ban, drawn from the road before the turn to the road after it.</source>
      <translation>线图层，每条线表示一个禁止转向，从转向前的道路画到转向后的道路。</translation>
    </message>
    <message>
      <source>A line to show beside the new routes.</source>
      <translation>与新线路并列比较的线路。</translation>
    </message>
    <message>
      <source>A longer search may find a slightly better route.</source>
      <translation>搜索越久，线路可能略好一些。</translation>
    </message>
    <message>
      <source>A loop needs a waypoint besides its start.</source>
      <translation>环线除起点外至少需要一个途经点。</translation>
    </message>
    <message>
      <source>A minus sign seems to be missing or wrong. West and south are negative.</source>
      <translation>负号似乎缺失或有误。西经和南纬应为负数。</translation>
    </message>
    <message>
      <source>A number for each place, such as its residents. Automatic takes a field named weight, or else goes by category.</source>
      <translation>每个兴趣点的一个数值，例如居民人数。“自动”会采用名为 weight 或“权重”的字段，没有则按类别取值。</translation>
    </message>
    <message>
      <source>A place counts once, at the value of the narrowest buffer around the route that holds it.</source>
      <translation>每个兴趣点只计一次，取包含它的最窄线路缓冲区的值。</translation>
    </message>
    <message>
      <source>A place is reached if it is within a {walk} walk of a stop, and counts once. The count along the line takes the scheme's own straight-line distance, and ignores stops.</source>
      <translation>兴趣点位于某站点步行 {walk} 以内即视为覆盖，且只计一次。沿线数量按方案自身的直线距离统计，不考虑站点。</translation>
    </message>
    <message>
      <source>A place loses {discount:.0%} of its weight where an existing bus comes every {headway:g} min within a walk, and less where buses are fewer.</source>
      <translation>步行范围内每 {headway:g} 分钟有一班现有公交的地点，其权重降低 {discount:.0%}；班次越少，降低越少。</translation>
    </message>
    <message>
      <source>A plan or any line layer.</source>
      <translation>规划结果或任意线图层。</translation>
    </message>
    <message>
      <source>A price of 0 was taken as free: {names}.</source>
      <translation>价格为 0 视为免费：{names}。</translation>
    </message>
    <message>
      <source>A print layout needs planned routes or scored lines.</source>
      <translation>打印布局需要已规划或已评估的线路。</translation>
    </message>
    <message>
      <source>A refusal counts as the longest wait and then the walk all the way, or the longest ride.</source>
      <translation>被拒绝的请求按最长候车时间加全程步行（或最长乘车时间）计。</translation>
    </message>
    <message>
      <source>A rough estimate, from low to high. A count of today's riders narrows it.</source>
      <translation>从低到高的粗略估计。提供现状实测乘客数可缩小区间。</translation>
    </message>
    <message>
      <source>A route needs two points or more.</source>
      <translation>线路至少需要两个点。</translation>
    </message>
    <message>
      <source>A route needs two stops.</source>
      <translation>线路至少需要两个站点。</translation>
    </message>
    <message>
      <source>A route takes up to {limit} must-visit points.</source>
      <translation>一条线路最多可设 {limit} 个必经点。</translation>
    </message>
    <message>
      <source>A route that is no loop has stops and times only in its planned direction. Its buses are given as long to get back. To list that way too, add the opposite direction.</source>
      <translation>非环线只列出规划方向的站点和时刻，车辆返程按相同时长计。如需列出返程，请添加反向线路。</translation>
    </message>
    <message>
      <source>A scheme for trips seeks to save time. Its places and shape guide only learning.</source>
      <translation>面向出行的方案以节省时间为目标。其地点和形状设置只用于引导学习。</translation>
    </message>
    <message>
      <source>A scheme needs a name.</source>
      <translation>方案必须有名称。</translation>
    </message>
    <message>
      <source>A site grid in metres, with no CRS</source>
      <translation>以米为单位的地方独立坐标，无坐标系</translation>
    </message>
    <message>
      <source>A speed that you have measured, stops included. It replaces the dwell.</source>
      <translation>您实测的速度，含停站。它将取代停站时间。</translation>
    </message>
    <message>
      <source>A table or another file…</source>
      <translation>表格或其他文件…</translation>
    </message>
    <message>
      <source>A terminal cannot be deleted. Drag it instead.</source>
      <translation>首末站不能删除，请改为拖动。</translation>
    </message>
    <message>
      <source>A trip is helped if it gets at least {least} quicker. In a proposal it counts once, for the line that gives it its time. By an assumed daily pattern, {share} of a day's trips fall in the service hours, and only those count.</source>
      <translation>至少快 {least} 的出行算作受益。在一个方案中每次出行只计一次，归于决定其时间的线路。按假定的日分布，全天出行的 {share} 在运营时间内，只计这部分。</translation>
    </message>
    <message>
      <source>A turn of -50 takes away what that length of road with a reward of 1 would earn.</source>
      <translation>-50 的转向会抵消同等长度、奖励为 1 的道路的收益。</translation>
    </message>
    <message>
      <source>A visit on site must confirm {items}.</source>
      <translation>有 {items}须经现场踏勘确认。</translation>
    </message>
    <message>
      <source>A year's service is {hours} bus hours and {distance}.</source>
      <translation>全年运营 {hours} 车·小时、{distance}。</translation>
    </message>
    <message>
      <source>About {count} people live within a {walk} walk of a stop, {share} of those in the area.</source>
      <translation>站点步行 {walk}范围内约有居民 {count} 人，占研究区域的 {share}。</translation>
    </message>
    <message>
      <source>Above 0, the route is designed to save riders time. The higher, the less turns and roads count.</source>
      <translation>大于 0 时，线路按为乘客节省时间来设计。值越大，转弯和道路的影响越小。</translation>
    </message>
    <message>
      <source>Across oncoming traffic.</source>
      <translation>需穿越对向车流。</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>添加</translation>
    </message>
    <message>
      <source>Add a buffer</source>
      <translation>添加缓冲区</translation>
    </message>
    <message>
      <source>Add a stop here</source>
      <translation>在此添加站点</translation>
    </message>
    <message>
      <source>Add a waypoint before you move the start.</source>
      <translation>请先添加途经点，再移动起点。</translation>
    </message>
    <message>
      <source>Add a waypoint here</source>
      <translation>在此添加途经点</translation>
    </message>
    <message>
      <source>Add places</source>
      <translation>添加兴趣点</translation>
    </message>
    <message>
      <source>Add the layers to the project</source>
      <translation>将图层添加到工程</translation>
    </message>
    <message>
      <source>Add the opposite direction</source>
      <translation>添加反向线路</translation>
    </message>
    <message>
      <source>Added for each lane after the first.</source>
      <translation>第一条之外的每条车道的附加奖励。</translation>
    </message>
    <message>
      <source>Added where there is a bus lane.</source>
      <translation>有公交专用道时的附加奖励。</translation>
    </message>
    <message>
      <source>After</source>
      <translation>里程</translation>
    </message>
    <message>
      <source>Agency</source>
      <translation>运营单位</translation>
    </message>
    <message>
      <source>Agency's web address</source>
      <translation>运营单位网址</translation>
    </message>
    <message>
      <source>Alightings (%)</source>
      <translation>下车 (%)</translation>
    </message>
    <message>
      <source>Alightings a day</source>
      <translation>每日下车人数</translation>
    </message>
    <message>
      <source>All day</source>
      <translation>全天</translation>
    </message>
    <message>
      <source>All edits</source>
      <translation>累计变化</translation>
    </message>
    <message>
      <source>All edits are saved.</source>
      <translation>所有编辑均已保存。</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>所有文件</translation>
    </message>
    <message>
      <source>All files (*)</source>
      <translation>所有文件 (*)</translation>
    </message>
    <message>
      <source>All lines</source>
      <translation>全部线路</translation>
    </message>
    <message>
      <source>All the buses that you have, for all routes and directions of a scheme together.</source>
      <translation>您拥有的全部车辆，由一个方案的所有线路和方向共用。</translation>
    </message>
    <message>
      <source>All {count} lines</source>
      <translation>全部 {count} 条线路</translation>
    </message>
    <message>
      <source>Alternative</source>
      <translation>比选方案</translation>
    </message>
    <message>
      <source>Alternatives</source>
      <translation>比选方案</translation>
    </message>
    <message>
      <source>Alternatives considered</source>
      <translation>比选方案</translation>
    </message>
    <message>
      <source>Amap or Tencent (GCJ-02)</source>
      <translation>高德或腾讯（GCJ-02）</translation>
    </message>
    <message>
      <source>Amap uses gcj02, and Baidu bd09.</source>
      <translation>高德使用 gcj02，百度使用 bd09。</translation>
    </message>
    <message>
      <source>Amap, Tencent and Baidu maps lie a few blocks off. Say which one you clicked on.</source>
      <translation>高德、腾讯和百度地图有几个街区的偏移。请说明点击的是哪种底图。</translation>
    </message>
    <message>
      <source>Amount</source>
      <translation>数量</translation>
    </message>
    <message>
      <source>An EPSG code, or local.</source>
      <translation>EPSG 代码，或 local。</translation>
    </message>
    <message>
      <source>An empty on-demand bus</source>
      <translation>按需公交空车时</translation>
    </message>
    <message>
      <source>An invented town, with a depot and a budget.</source>
      <translation>一座虚构的城镇，已设好场站和预算。</translation>
    </message>
    <message>
      <source>Angle</source>
      <translation>角度</translation>
    </message>
    <message>
      <source>Another category</source>
      <translation>其他类别</translation>
    </message>
    <message>
      <source>Another route is called {name}.</source>
      <translation>已有另一条线路名为 {name}。</translation>
    </message>
    <message>
      <source>Another, {rival}, has more places within a walk of its stops.</source>
      <translation>另一方案“{rival}”站点步行范围内的兴趣点更多。</translation>
    </message>
    <message>
      <source>Another, {rival}, saves more travel time.</source>
      <translation>另一方案“{rival}”节省的出行时间更多。</translation>
    </message>
    <message>
      <source>Area served</source>
      <translation>服务范围</translation>
    </message>
    <message>
      <source>Areas to avoid</source>
      <translation>避让区域</translation>
    </message>
    <message>
      <source>Areas, lines along streets or points on them, which the bus keeps out of.</source>
      <translation>公交车须避开的区域、沿街道的线或街道上的点。</translation>
    </message>
    <message>
      <source>Arrivals at which the reserve cannot be kept: {count}. The worst is {shortfall:.3g} {unit} short, at "{name}" in lap {lap}.</source>
      <translation>无法保持安全余量的到站：{count} 次。最严重的是第 {lap} 圈的“{name}”，差 {shortfall:.3g} {unit}。</translation>
    </message>
    <message>
      <source>Arterial</source>
      <translation>主干路</translation>
    </message>
    <message>
      <source>Articulated bus</source>
      <translation>铰接公交车</translation>
    </message>
    <message>
      <source>As the data says</source>
      <translation>按数据自带的</translation>
    </message>
    <message>
      <source>As the roads show</source>
      <translation>由道路判断</translation>
    </message>
    <message>
      <source>Asking the learner</source>
      <translation>正在调用学习模型</translation>
    </message>
    <message>
      <source>Assumptions</source>
      <translation>假设条件</translation>
    </message>
    <message>
      <source>At most one or two people a day might ride.</source>
      <translation>每天至多可能有一两人乘坐。</translation>
    </message>
    <message>
      <source>At the kerb, of those served.</source>
      <translation>已服务的乘客在路边的等候时间。</translation>
    </message>
    <message>
      <source>At the kerb. A rider whom no bus can reach by then is not served.</source>
      <translation>在路边的等候时间。届时仍无车可达的乘客得不到服务。</translation>
    </message>
    <message>
      <source>At the rates given, that costs {cost} a year.</source>
      <translation>按所给单价，每年成本为 {cost}。</translation>
    </message>
    <message>
      <source>At {place}, {distance} from your click.</source>
      <translation>位于{place}，距点击处 {distance}。</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Average speed</source>
      <translation>平均速度</translation>
    </message>
    <message>
      <source>Avoid</source>
      <translation>避让</translation>
    </message>
    <message>
      <source>Axle load</source>
      <translation>轴重</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>返程</translation>
    </message>
    <message>
      <source>Back at the start, about</source>
      <translation>约回到起点</translation>
    </message>
    <message>
      <source>Baidu (BD-09)</source>
      <translation>百度（BD-09）</translation>
    </message>
    <message>
      <source>Ban a turn</source>
      <translation>禁止转向</translation>
    </message>
    <message>
      <source>Ban the turn along these points</source>
      <translation>禁止沿这些点的转向</translation>
    </message>
    <message>
      <source>Banned turn</source>
      <translation>禁止转向</translation>
    </message>
    <message>
      <source>Banned turns</source>
      <translation>禁止转向</translation>
    </message>
    <message>
      <source>Banned turns of your own: {applied} applied, {stray} skipped as they join no two open roads.</source>
      <translation>自定义禁止转向：已应用 {applied} 个，另有 {stray} 个因未连接两条开放道路而跳过。</translation>
    </message>
    <message>
      <source>Banned: {name}</source>
      <translation>已禁止：{name}</translation>
    </message>
    <message>
      <source>Barrier</source>
      <translation>路障</translation>
    </message>
    <message>
      <source>Base map</source>
      <translation>底图</translation>
    </message>
    <message>
      <source>Beside today's lines</source>
      <translation>与现状线路对比</translation>
    </message>
    <message>
      <source>Best route</source>
      <translation>最佳线路</translation>
    </message>
    <message>
      <source>Best route: Q-learning, then a search that improves its route.
Learned route: the Q-table's own loop, with no search.
Published method: as in the paper; its walk may not return to the depot.
Exact: a solver for small networks, which also says how high a score can be.</source>
      <translation>最佳线路：先进行 Q 学习，再通过搜索优化线路。
学习线路：Q 表直接给出的环线，不做搜索。
论文方法：与论文一致，路径可能不返回场站。
精确求解：适用于小型路网的求解器，并给出得分的上界。</translation>
    </message>
    <message>
      <source>Best so far</source>
      <translation>目前最佳</translation>
    </message>
    <message>
      <source>Between buses</source>
      <translation>发车间隔</translation>
    </message>
    <message>
      <source>Between stops, on expressways, arterials, secondary roads and local streets.</source>
      <translation>快速路、主干路、次干路和支路上的站间速度。</translation>
    </message>
    <message>
      <source>Blank weights counted as 0: {count}.</source>
      <translation>按 0 计的空权重：{count} 个。</translation>
    </message>
    <message>
      <source>Blanks counted as 0: {count}.</source>
      <translation>按 0 计的空值：{count}。</translation>
    </message>
    <message>
      <source>Boardings (%)</source>
      <translation>上车 (%)</translation>
    </message>
    <message>
      <source>Boardings a day</source>
      <translation>每日上车人数</translation>
    </message>
    <message>
      <source>Body of the network</source>
      <translation>网络主体结构</translation>
    </message>
    <message>
      <source>Booking name field</source>
      <translation>预约名称字段</translation>
    </message>
    <message>
      <source>Booking {booking} is empty, larger than the bus or out of reach. Leave it out.</source>
      <translation>预约 {booking} 没有乘客、超出车辆容量或无法到达。请将其去掉。</translation>
    </message>
    <message>
      <source>Bookings</source>
      <translation>预约</translation>
    </message>
    <message>
      <source>Bookings are points, or a table with lon, lat and passengers. They may have dropoff_lon and dropoff_lat, an earliest and a latest time, and arrive_by. One that cannot be served is named.</source>
      <translation>预约可以是点图层，或含 lon、lat 和 passengers 的表格，还可带 dropoff_lon 和 dropoff_lat、最早和最晚时间以及 arrive_by。无法服务的预约会被列出。</translation>
    </message>
    <message>
      <source>Bought here</source>
      <translation>在此购买</translation>
    </message>
    <message>
      <source>Bridge level</source>
      <translation>桥隧层级</translation>
    </message>
    <message>
      <source>Broken restriction</source>
      <translation>无效的转向限制</translation>
    </message>
    <message>
      <source>Broken turn restrictions skipped: {count}.</source>
      <translation>跳过的无效转向限制：{count} 个。</translation>
    </message>
    <message>
      <source>Budget</source>
      <translation>预算</translation>
    </message>
    <message>
      <source>Budget as a length</source>
      <translation>按长度的预算</translation>
    </message>
    <message>
      <source>Budget as a number of buses</source>
      <translation>按车辆数的预算</translation>
    </message>
    <message>
      <source>Budget as a run time</source>
      <translation>按运行时间的预算</translation>
    </message>
    <message>
      <source>Budget in buses</source>
      <translation>预算（车辆数）</translation>
    </message>
    <message>
      <source>Buffer</source>
      <translation>缓冲区</translation>
    </message>
    <message>
      <source>Bus</source>
      <translation>车辆</translation>
    </message>
    <message>
      <source>Bus access</source>
      <translation>公交通行</translation>
    </message>
    <message>
      <source>Bus hours</source>
      <translation>车时</translation>
    </message>
    <message>
      <source>Bus lane</source>
      <translation>公交专用道</translation>
    </message>
    <message>
      <source>Bus service proposal</source>
      <translation>公交服务方案</translation>
    </message>
    <message>
      <source>Bus service review</source>
      <translation>公交服务评估</translation>
    </message>
    <message>
      <source>Buses</source>
      <translation>配车数</translation>
    </message>
    <message>
      <source>Buses an hour within a walk of home, both ways together</source>
      <translation>住宅步行范围内每小时的公交班次（双向合计）</translation>
    </message>
    <message>
      <source>Buses go round in one direction.</source>
      <translation>车辆单向环行。</translation>
    </message>
    <message>
      <source>Buses if runs take {margin} less</source>
      <translation>运行时间缩短 {margin} 时的配车数</translation>
    </message>
    <message>
      <source>Buses if runs take {margin} more</source>
      <translation>运行时间延长 {margin} 时的配车数</translation>
    </message>
    <message>
      <source>Buses run in both directions.</source>
      <translation>车辆双向运行。</translation>
    </message>
    <message>
      <source>Buses that the timetable takes on these roads: {count}, against {planned} in the plan.</source>
      <translation>在这些道路上执行时刻表需要 {count} 辆车，方案中为 {planned} 辆。</translation>
    </message>
    <message>
      <source>Buses then run only in these periods, such as: Mon-Fri 06:00-22:00 every 15, 07:00-09:00 every 10; Sat 08:00-18:00 every 30</source>
      <translation>填写后只在这些时段运营，例如：周一至周五 06:00-22:00 每15分钟，07:00-09:00 每10分钟；周六 08:00-18:00 每30分钟</translation>
    </message>
    <message>
      <source>Buses, as the day plays</source>
      <translation>车辆（播放时）</translation>
    </message>
    <message>
      <source>Buses: {budget}</source>
      <translation>车辆数：{budget}</translation>
    </message>
    <message>
      <source>By default there are four schemes: express prefers fast roads, arterial keeps to main streets, demand goes where the places are, and riders saves the most time. The log compares the routes and lists what was assumed about the data.</source>
      <translation>默认有四个方案：express 偏好快速道路，arterial 沿主干路行驶，demand 前往兴趣点集中处，riders 节省最多的出行时间。日志会比较各线路，并列出对数据所作的假设。</translation>
    </message>
    <message>
      <source>By the map, this bus may not drive all of it. Spots to check: {count}.</source>
      <translation>按地图数据，该车型不能合法行驶全程，有 {count} 处需核查。</translation>
    </message>
    <message>
      <source>By the middle estimate.</source>
      <translation>按中间估计。</translation>
    </message>
    <message>
      <source>By the timetables given, about {count} have fewer than {buses} buses an hour nearby.</source>
      <translation>按所给时刻表，其中约 {count} 人附近每小时不足 {buses} 班公交。</translation>
    </message>
    <message>
      <source>By the timetables given, nearly all have fewer than {buses} buses an hour nearby.</source>
      <translation>按所给时刻表，他们几乎全部附近每小时不足 {buses} 班公交。</translation>
    </message>
    <message>
      <source>CRS</source>
      <translation>坐标系</translation>
    </message>
    <message>
      <source>CRS, if missing or wrong</source>
      <translation>坐标系（缺失或有误时）</translation>
    </message>
    <message>
      <source>Calls</source>
      <translation>停靠次数</translation>
    </message>
    <message>
      <source>Calls where riders must cross the road, as the bus cannot pass on their side: {count}.</source>
      <translation>因公交车无法驶经乘客一侧而需过街的停靠：{count} 处。</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancelled. Nothing was written.</source>
      <translation>已取消，未写入任何内容。</translation>
    </message>
    <message>
      <source>Cannot read the plan in {file}: {cause}. Check the path, or copy the file again.</source>
      <translation>无法读取 {file} 中的规划：{cause}。请检查路径，或重新复制该文件。</translation>
    </message>
    <message>
      <source>Cannot read the scheme: {cause}. Each line must look like this one: weight = 1.5</source>
      <translation>无法读取方案：{cause}。每行应形如：weight = 1.5</translation>
    </message>
    <message>
      <source>Cannot write to {folder}. Save the project in a folder that you can write to.</source>
      <translation>无法写入 {folder}。请将工程保存到可写的文件夹。</translation>
    </message>
    <message>
      <source>Cannot write {file}: {cause}. Nothing was changed. Check the free space and your rights there and in the temporary folder, or choose another place.</source>
      <translation>无法写入 {file}：{cause}。未作任何更改。请检查该位置和临时文件夹的剩余空间与权限，或选择其他位置。</translation>
    </message>
    <message>
      <source>Car parks, bus stops, addresses and the like skipped: {count}.</source>
      <translation>跳过的停车场、公交站、门牌地址等：{count} 个。</translation>
    </message>
    <message>
      <source>Categories</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Categories were read from: {fields}.</source>
      <translation>类别读取自：{fields}。</translation>
    </message>
    <message>
      <source>Category</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Category field</source>
      <translation>类别字段</translation>
    </message>
    <message>
      <source>Category field of the places</source>
      <translation>兴趣点类别字段</translation>
    </message>
    <message>
      <source>Change</source>
      <translation>变化</translation>
    </message>
    <message>
      <source>Change this route as little as it takes to pass the must-visit points within the budget.</source>
      <translation>在预算内以尽量小的改动使此线路经过各必经点。</translation>
    </message>
    <message>
      <source>Chart against demand</source>
      <translation>随需求变化的图表</translation>
    </message>
    <message>
      <source>Chart of the tank level</source>
      <translation>余量图表</translation>
    </message>
    <message>
      <source>Check roads</source>
      <translation>检查道路</translation>
    </message>
    <message>
      <source>Check the roads</source>
      <translation>检查道路</translation>
    </message>
    <message>
      <source>Checking the download</source>
      <translation>正在校验下载内容</translation>
    </message>
    <message>
      <source>Checking the roads</source>
      <translation>正在检查道路</translation>
    </message>
    <message>
      <source>Choose a file</source>
      <translation>选择文件</translation>
    </message>
    <message>
      <source>Choose a line, or type several names or numbers with commas between.</source>
      <translation>选择一条线路，或输入多个名称或编号，用英文逗号分隔。</translation>
    </message>
    <message>
      <source>Choose either a roads layer or an OSM file.</source>
      <translation>请在道路图层和 OSM 文件中选择一种。</translation>
    </message>
    <message>
      <source>Choose the datum. With the right one, the places line up with the streets.</source>
      <translation>请选择坐标基准。选对后，兴趣点会与街道对齐。</translation>
    </message>
    <message>
      <source>Choose the field on the Fields tab first.</source>
      <translation>请先在“字段”页选择字段。</translation>
    </message>
    <message>
      <source>Choose the proposal</source>
      <translation>选定推荐方案</translation>
    </message>
    <message>
      <source>Choose the proposal (now: {name})…</source>
      <translation>选定推荐方案（当前：{name}）…</translation>
    </message>
    <message>
      <source>Choose the proposal…</source>
      <translation>选定推荐方案…</translation>
    </message>
    <message>
      <source>Choose the roads first, or try the sample town.</source>
      <translation>请先选择道路，或试用示例城镇。</translation>
    </message>
    <message>
      <source>Choose the routes to export from this plan's own: {routes}.</source>
      <translation>请从本规划的线路中选择要导出的线路：{routes}。</translation>
    </message>
    <message>
      <source>Circles: stops. Black square: depot. Shading and coloured dots: within a walk of a stop.</source>
      <translation>圆圈：站点。黑色方块：场站。阴影和彩色圆点：站点步行范围内。</translation>
    </message>
    <message>
      <source>Class of a value: motorway, expressway, arterial, secondary, local or closed</source>
      <translation>取值对应的等级：motorway（高速公路）、expressway（快速路）、arterial（主干路）、secondary（次干路）、local（支路）或 closed（封闭）</translation>
    </message>
    <message>
      <source>Classes</source>
      <translation>等级</translation>
    </message>
    <message>
      <source>Click a problem to zoom to it. Mend it in the data, or right-click the map.</source>
      <translation>点击问题可缩放到该处。请在数据中修正，或在地图上点击右键处理。</translation>
    </message>
    <message>
      <source>Click a row to zoom to it.</source>
      <translation>点击某行可缩放到该处。</translation>
    </message>
    <message>
      <source>Click a spot</source>
      <translation>点击一个位置</translation>
    </message>
    <message>
      <source>Click the corners of the area, then right-click.</source>
      <translation>依次点击区域的各个角点，然后右键单击。</translation>
    </message>
    <message>
      <source>Click the map to pin a point. Drag it to move it; right-click to remove it.</source>
      <translation>点击地图添加必经点。拖动可移动，右键单击可移除。</translation>
    </message>
    <message>
      <source>Click the map to place the depot.</source>
      <translation>请点击地图设置场站。</translation>
    </message>
    <message>
      <source>Click the map where the bus starts.</source>
      <translation>请在地图上点击公交车的出发位置。</translation>
    </message>
    <message>
      <source>Click the map where the bus starts. Drag the depot to move it.</source>
      <translation>在地图上点击公交车的出发位置。拖动场站可将其移动。</translation>
    </message>
    <message>
      <source>Click the map where the line ends. Without a terminal it is a loop.</source>
      <translation>点击地图上线路结束的位置。不设终点站则为环线。</translation>
    </message>
    <message>
      <source>Click the route to add a stop. Drag a stop to move it; right-click to rename or delete it.</source>
      <translation>单击线路添加站点。拖动站点可移动，右键可重命名或删除。</translation>
    </message>
    <message>
      <source>Click the streets to pass. Click the first point to close a loop, or right-click to end a line.</source>
      <translation>依次单击要经过的街道。单击起点闭合成环线，或右键结束为非环线。</translation>
    </message>
    <message>
      <source>Click where a stretch that must stay begins, then where it ends, in driving order.</source>
      <translation>按行驶方向，依次单击需保留路段的起点和终点。</translation>
    </message>
    <message>
      <source>Close the road at this point</source>
      <translation>封闭此点所在的道路</translation>
    </message>
    <message>
      <source>Close {street} to buses</source>
      <translation>对公交封闭{street}</translation>
    </message>
    <message>
      <source>Closed road</source>
      <translation>封闭道路</translation>
    </message>
    <message>
      <source>Closed road on a bus line</source>
      <translation>公交线路上的封闭道路</translation>
    </message>
    <message>
      <source>Closed to buses</source>
      <translation>禁止公交通行</translation>
    </message>
    <message>
      <source>Closed: {name}</source>
      <translation>已封闭：{name}</translation>
    </message>
    <message>
      <source>Closes or opens a road to buses.</source>
      <translation>对公交封闭或开放道路。</translation>
    </message>
    <message>
      <source>Colour</source>
      <translation>颜色</translation>
    </message>
    <message>
      <source>Colour of the route</source>
      <translation>线路颜色</translation>
    </message>
    <message>
      <source>Colour…</source>
      <translation>颜色…</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Compare and export the edited routes. The plan that you began with stays.</source>
      <translation>比较并导出编辑后的线路。原规划保持不变。</translation>
    </message>
    <message>
      <source>Comparison</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Constraints</source>
      <translation>约束条件</translation>
    </message>
    <message>
      <source>Continue</source>
      <translation>继续行驶</translation>
    </message>
    <message>
      <source>Continue on {street}</source>
      <translation>沿{street}继续行驶</translation>
    </message>
    <message>
      <source>Copy one of today's lines</source>
      <translation>复制一条现状线路</translation>
    </message>
    <message>
      <source>Copy the command</source>
      <translation>复制命令</translation>
    </message>
    <message>
      <source>Cost</source>
      <translation>成本</translation>
    </message>
    <message>
      <source>Cost a day</source>
      <translation>每天成本</translation>
    </message>
    <message>
      <source>Cost a year</source>
      <translation>年成本</translation>
    </message>
    <message>
      <source>Cost of refuelling</source>
      <translation>补能成本</translation>
    </message>
    <message>
      <source>Cost per hour</source>
      <translation>每小时成本</translation>
    </message>
    <message>
      <source>Cost per revenue hour: {cost}</source>
      <translation>每运营小时成本：{cost}</translation>
    </message>
    <message>
      <source>Cost per revenue {unit}: {cost}</source>
      <translation>每运营{unit}成本：{cost}</translation>
    </message>
    <message>
      <source>Cost per rider</source>
      <translation>每名乘客成本</translation>
    </message>
    <message>
      <source>Cost: {cost:,.2f}    Bought: {amount:,.1f} {unit}    Purchases: {purchases}</source>
      <translation>成本：{cost:,.2f}    购买量：{amount:,.1f} {unit}    购买次数：{purchases}</translation>
    </message>
    <message>
      <source>Count</source>
      <translation>数量</translation>
    </message>
    <message>
      <source>Counted from Monday.</source>
      <translation>从星期一算起。</translation>
    </message>
    <message>
      <source>Crossing without a junction</source>
      <translation>相交但无交叉口</translation>
    </message>
    <message>
      <source>Crossings made into junctions: {count}.</source>
      <translation>转为交叉口的相交处：{count} 处。</translation>
    </message>
    <message>
      <source>Cruise</source>
      <translation>巡游</translation>
    </message>
    <message>
      <source>Cruise Planner needs Python {needed} or later, and this QGIS has {found}. {remedy}</source>
      <translation>Cruise Planner 需要 Python {needed} 或更高版本，而此 QGIS 使用的是 {found}。{remedy}</translation>
    </message>
    <message>
      <source>Cruise Planner: design bus routes</source>
      <translation>Cruise Planner：设计公交巡游线路</translation>
    </message>
    <message>
      <source>Cruises by the Q-table</source>
      <translation>按 Q 表巡游</translation>
    </message>
    <message>
      <source>Cruises the route</source>
      <translation>沿线路巡游</translation>
    </message>
    <message>
      <source>Currency</source>
      <translation>货币</translation>
    </message>
    <message>
      <source>Cycle</source>
      <translation>周转时间</translation>
    </message>
    <message>
      <source>Daily</source>
      <translation>每天</translation>
    </message>
    <message>
      <source>Data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>Datum</source>
      <translation>坐标基准</translation>
    </message>
    <message>
      <source>Day</source>
      <translation>日期</translation>
    </message>
    <message>
      <source>Days</source>
      <translation>运营日</translation>
    </message>
    <message>
      <source>Days a week</source>
      <translation>每周运营天数</translation>
    </message>
    <message>
      <source>Days for which the feed is valid</source>
      <translation>数据有效天数</translation>
    </message>
    <message>
      <source>Days simulated: {count}. Figures are their mean ± deviation. The map plays the first.</source>
      <translation>模拟天数：{count}。指标为各天的平均值 ± 标准差。地图播放第一天。</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Delete the route</source>
      <translation>删除线路</translation>
    </message>
    <message>
      <source>Delete the scheme</source>
      <translation>删除方案</translation>
    </message>
    <message>
      <source>Delete the scheme {name}? Plans made with it keep their copy.</source>
      <translation>删除方案 {name}？用它生成的规划仍保留各自的副本。</translation>
    </message>
    <message>
      <source>Delete this stop</source>
      <translation>删除此站点</translation>
    </message>
    <message>
      <source>Delete this waypoint</source>
      <translation>删除此途经点</translation>
    </message>
    <message>
      <source>Demand</source>
      <translation>需求</translation>
    </message>
    <message>
      <source>Demand and today's service</source>
      <translation>需求与现状公交</translation>
    </message>
    <message>
      <source>Departures</source>
      <translation>出发时刻数</translation>
    </message>
    <message>
      <source>Departures a day</source>
      <translation>每日班次</translation>
    </message>
    <message>
      <source>Departures on the day that was read: {count}, from {first} to {last}.</source>
      <translation>所读取的当天共发车 {count} 班，首班 {first}，末班 {last}。</translation>
    </message>
    <message>
      <source>Depot</source>
      <translation>场站</translation>
    </message>
    <message>
      <source>Depot and budget</source>
      <translation>场站与预算</translation>
    </message>
    <message>
      <source>Design one route for each ticked scheme.</source>
      <translation>为每个勾选的方案设计一条线路。</translation>
    </message>
    <message>
      <source>Details of route {number}: {route}</source>
      <translation>线路 {number} 详情：{route}</translation>
    </message>
    <message>
      <source>Detour</source>
      <translation>绕行</translation>
    </message>
    <message>
      <source>Dial-a-ride is still quicker than the fixed route at {rate} requests an hour.</source>
      <translation>每小时 {rate} 个请求时，预约公交仍快于固定线路。</translation>
    </message>
    <message>
      <source>Direct drive</source>
      <translation>直达</translation>
    </message>
    <message>
      <source>Direction</source>
      <translation>行驶指引</translation>
    </message>
    <message>
      <source>Discount</source>
      <translation>折扣因子</translation>
    </message>
    <message>
      <source>Discount if served</source>
      <translation>已有服务的折减</translation>
    </message>
    <message>
      <source>Distance</source>
      <translation>距离</translation>
    </message>
    <message>
      <source>Distance a year</source>
      <translation>年运营里程</translation>
    </message>
    <message>
      <source>Distance driven</source>
      <translation>行驶距离</translation>
    </message>
    <message>
      <source>District</source>
      <translation>片区</translation>
    </message>
    <message>
      <source>Districts</source>
      <translation>片区</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>Door to door, against walking or the service that stays, if every trip took the quickest.</source>
      <translation>门到门，相对于步行或保留的公交，假定每次出行都取最快的方式。</translation>
    </message>
    <message>
      <source>Door to door, all requests</source>
      <translation>门到门（全部请求）</translation>
    </message>
    <message>
      <source>Door to door, those served</source>
      <translation>门到门（已服务的请求）</translation>
    </message>
    <message>
      <source>Door to door, with walks, waits and transfers.</source>
      <translation>门到门，含步行、候车和换乘。</translation>
    </message>
    <message>
      <source>Double-click for the list.</source>
      <translation>双击查看列表。</translation>
    </message>
    <message>
      <source>Download a town by name</source>
      <translation>按名称下载城镇</translation>
    </message>
    <message>
      <source>Download a town by name…</source>
      <translation>按名称下载城镇…</translation>
    </message>
    <message>
      <source>Download again</source>
      <translation>重新下载</translation>
    </message>
    <message>
      <source>Download servers</source>
      <translation>下载服务器</translation>
    </message>
    <message>
      <source>Download servers…</source>
      <translation>下载服务器…</translation>
    </message>
    <message>
      <source>Download this map area</source>
      <translation>下载当前地图范围</translation>
    </message>
    <message>
      <source>Downloading from OpenStreetMap</source>
      <translation>正在从 OpenStreetMap 下载</translation>
    </message>
    <message>
      <source>Downloads follow the proxy in QGIS's network options.</source>
      <translation>下载使用 QGIS 网络选项中的代理。</translation>
    </message>
    <message>
      <source>Drag the route onto another street. Click it to add a waypoint; double-click one to delete it.</source>
      <translation>将线路拖到另一条街道上。单击线路添加途经点，双击途经点将其删除。</translation>
    </message>
    <message>
      <source>Draw</source>
      <translation>绘制</translation>
    </message>
    <message>
      <source>Draw a new route</source>
      <translation>绘制新线路</translation>
    </message>
    <message>
      <source>Draw an area to avoid</source>
      <translation>绘制避让区域</translation>
    </message>
    <message>
      <source>Drawing the routes</source>
      <translation>正在绘制线路</translation>
    </message>
    <message>
      <source>Drawing the streets</source>
      <translation>正在绘制街道</translation>
    </message>
    <message>
      <source>Drawn by hand</source>
      <translation>手工绘制</translation>
    </message>
    <message>
      <source>Drawn routes</source>
      <translation>绘制的线路</translation>
    </message>
    <message>
      <source>Driven again, in either direction.</source>
      <translation>再次驶过的长度，不分方向。</translation>
    </message>
    <message>
      <source>Driven empty</source>
      <translation>空驶里程</translation>
    </message>
    <message>
      <source>Driven in all</source>
      <translation>总行驶里程</translation>
    </message>
    <message>
      <source>Drives against a one-way street.</source>
      <translation>在单行道上逆行。</translation>
    </message>
    <message>
      <source>Driving side</source>
      <translation>通行方向</translation>
    </message>
    <message>
      <source>Drop-offs were read from: {fields}.</source>
      <translation>下车点读取自：{fields}。</translation>
    </message>
    <message>
      <source>Duplicate</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Duplicate lines skipped: {count}.</source>
      <translation>跳过的重复线：{count} 条。</translation>
    </message>
    <message>
      <source>Duplicate places skipped: {count}.</source>
      <translation>跳过的重复兴趣点：{count} 个。</translation>
    </message>
    <message>
      <source>Duplicate the scheme</source>
      <translation>复制方案</translation>
    </message>
    <message>
      <source>Dwell</source>
      <translation>停站时间</translation>
    </message>
    <message>
      <source>Each is measured without the other, so some of its gains may exist today.</source>
      <translation>两者分别单独测算，因此其部分收益现状可能已经存在。</translation>
    </message>
    <message>
      <source>Each kind of place counts for more or less at this time.</source>
      <translation>各类兴趣点在该时段的权重会相应增减。</translation>
    </message>
    <message>
      <source>Each line was read as a ride from its first point to its last.</source>
      <translation>每条线均视为从其起点到终点的一次乘车。</translation>
    </message>
    <message>
      <source>Each point is a budget, and its number is the fleet. Click one to see its route.</source>
      <translation>每个点代表一档预算，点内数字为配车数。点击可查看其线路。</translation>
    </message>
    <message>
      <source>Each resident makes {trips:g} a day.</source>
      <translation>每位居民每天出行 {trips:g} 次。</translation>
    </message>
    <message>
      <source>Each route, and each direction of a loop, needs a bus of its own: {count} in all. Add buses, or plan fewer routes.</source>
      <translation>每条线路以及环线的每个方向都需要一辆车：共 {count} 辆。请增加车辆，或减少线路。</translation>
    </message>
    <message>
      <source>Each row is one trip</source>
      <translation>每行为一次出行</translation>
    </message>
    <message>
      <source>Each seeks the places that those before it leave.</source>
      <translation>每条线路优先覆盖之前的线路未覆盖的兴趣点。</translation>
    </message>
    <message>
      <source>Each ticked scheme gives one route. Double-click to edit.</source>
      <translation>每个勾选的方案生成一条线路。双击可编辑。</translation>
    </message>
    <message>
      <source>Each trip takes the quickest way from zone to zone, on foot at {speed} or by bus: up to {walk} to a stop, a wait of half the headway, and {transfer} more for a transfer. No trip counts as longer than {longest}. Minutes saved are against walking or the service that stays, and not against the car.</source>
      <translation>每次出行在小区之间取最快的方式：以 {speed} 步行，或乘公交（步行至车站最多 {walk}，候车为发车间隔的一半，每次换乘另加 {transfer}）。出行时间最多按 {longest} 计。节省的时间是相对于步行或保留的公交而言，不与小汽车比较。</translation>
    </message>
    <message>
      <source>Each zone's trips are spread over its homes and destinations.</source>
      <translation>各小区的出行分摊到其住宅和目的地。</translation>
    </message>
    <message>
      <source>Earliest time field</source>
      <translation>最早时间字段</translation>
    </message>
    <message>
      <source>Edit</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Edit a copy of this line</source>
      <translation>编辑此线路的副本</translation>
    </message>
    <message>
      <source>Edit scheme</source>
      <translation>编辑方案</translation>
    </message>
    <message>
      <source>Edit the scheme</source>
      <translation>编辑方案</translation>
    </message>
    <message>
      <source>Edited routes</source>
      <translation>编辑后的线路</translation>
    </message>
    <message>
      <source>Effort</source>
      <translation>搜索强度</translation>
    </message>
    <message>
      <source>Empty geometries skipped: {count}.</source>
      <translation>跳过的空几何：{count} 个。</translation>
    </message>
    <message>
      <source>Encoding</source>
      <translation>编码</translation>
    </message>
    <message>
      <source>End</source>
      <translation>终点</translation>
    </message>
    <message>
      <source>End the line here</source>
      <translation>将线路终点设在此处</translation>
    </message>
    <message>
      <source>End the name of {file} in {endings}.</source>
      <translation>{file} 的文件名请以 {endings} 结尾。</translation>
    </message>
    <message>
      <source>End the search, and keep the routes as they are now.</source>
      <translation>结束搜索，并保留当前的线路。</translation>
    </message>
    <message>
      <source>End, unless planned routes are given</source>
      <translation>终点（已给出规划线路时留空）</translation>
    </message>
    <message>
      <source>Ends joined to the middle of a line: {count}.</source>
      <translation>连接到其他线中部的端点：{count} 个。</translation>
    </message>
    <message>
      <source>Episode limit</source>
      <translation>回合上限</translation>
    </message>
    <message>
      <source>Episodes</source>
      <translation>回合</translation>
    </message>
    <message>
      <source>Episodes per check</source>
      <translation>检验间隔（回合）</translation>
    </message>
    <message>
      <source>Evening</source>
      <translation>晚间</translation>
    </message>
    <message>
      <source>Every booking is for one passenger</source>
      <translation>每个预约均为一名乘客</translation>
    </message>
    <message>
      <source>Exact, with a bound</source>
      <translation>精确求解（含上界）</translation>
    </message>
    <message>
      <source>Existing</source>
      <translation>现有</translation>
    </message>
    <message>
      <source>Existing service</source>
      <translation>现有公交服务</translation>
    </message>
    <message>
      <source>Existing service without a timetable is taken to run every {headway:g} min.</source>
      <translation>没有时刻表的现有线路按每 {headway:g} 分钟一班计算。</translation>
    </message>
    <message>
      <source>Existing stop</source>
      <translation>现有站点</translation>
    </message>
    <message>
      <source>Existing stops reused</source>
      <translation>沿用的现有站点</translation>
    </message>
    <message>
      <source>Expert episodes</source>
      <translation>专家回合数</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Export a plan</source>
      <translation>导出规划</translation>
    </message>
    <message>
      <source>Export the scheme to a file</source>
      <translation>将方案导出为文件</translation>
    </message>
    <message>
      <source>Exports lead with it, and list the other options as alternatives.</source>
      <translation>导出的成果以它为主，其余方案列为比选方案。</translation>
    </message>
    <message>
      <source>Expressway</source>
      <translation>快速路</translation>
    </message>
    <message>
      <source>Extra lane</source>
      <translation>额外车道</translation>
    </message>
    <message>
      <source>Extra loop penalty</source>
      <translation>多余环圈惩罚</translation>
    </message>
    <message>
      <source>Far terminal</source>
      <translation>终点站</translation>
    </message>
    <message>
      <source>Far-side turn</source>
      <translation>远侧转弯</translation>
    </message>
    <message>
      <source>Fields</source>
      <translation>字段</translation>
    </message>
    <message>
      <source>Fields and options…</source>
      <translation>字段与选项…</translation>
    </message>
    <message>
      <source>Fields guessed from their names: {fields}.</source>
      <translation>按名称自动识别的字段：{fields}。</translation>
    </message>
    <message>
      <source>Fields, road classes, one-way codes and banned turns.</source>
      <translation>字段、道路等级、单行代码和禁止转向。</translation>
    </message>
    <message>
      <source>Figures</source>
      <translation>指标</translation>
    </message>
    <message>
      <source>Files to write</source>
      <translation>输出文件</translation>
    </message>
    <message>
      <source>Fill in the Plan tab as for this run, to repeat or vary it.</source>
      <translation>按此次规划填写“规划”页，以便重复或调整。</translation>
    </message>
    <message>
      <source>Filled circle: existing stop. Open circle: new stop. Black square: depot. Yellow mark: sharp turn. Shading and dots: the area and the places within a walk.</source>
      <translation>实心圆：现有站点。空心圆：新设站点。黑色方块：场站。黄色标记：急转弯。阴影和圆点：步行范围及其中的兴趣点。</translation>
    </message>
    <message>
      <source>Final level</source>
      <translation>期末余量</translation>
    </message>
    <message>
      <source>Find a path</source>
      <translation>查找路径</translation>
    </message>
    <message>
      <source>Find gaps, islands, one-way traps and other faults.</source>
      <translation>查找断口、孤立路网、单行死路等问题。</translation>
    </message>
    <message>
      <source>Finding the cheapest purchases</source>
      <translation>正在寻找成本最低的购买方案</translation>
    </message>
    <message>
      <source>Finding the legal turns</source>
      <translation>正在查找合法转向</translation>
    </message>
    <message>
      <source>Finding the way</source>
      <translation>正在寻找路径</translation>
    </message>
    <message>
      <source>Finds the shortest or quickest way from A to B that the bus may legally drive.</source>
      <translation>查找公交车从 A 到 B 可合法行驶的最短或最快路径。</translation>
    </message>
    <message>
      <source>Finds where to buy fuel or charge along a route, and how much, at the least cost.</source>
      <translation>确定沿线路在何处加油或充电、补多少，使成本最低。</translation>
    </message>
    <message>
      <source>First bus</source>
      <translation>首班车</translation>
    </message>
    <message>
      <source>First day</source>
      <translation>起始日期</translation>
    </message>
    <message>
      <source>Fitting run times to the timetable</source>
      <translation>正在按时刻表标定运行时间</translation>
    </message>
    <message>
      <source>Fixed route</source>
      <translation>固定线路</translation>
    </message>
    <message>
      <source>Fixed route or dial-a-ride?</source>
      <translation>固定线路还是预约公交？</translation>
    </message>
    <message>
      <source>Fleet</source>
      <translation>配车</translation>
    </message>
    <message>
      <source>Footways and other lines that are not roads skipped: {count}.</source>
      <translation>跳过的步行道及其他非道路线：{count} 条。</translation>
    </message>
    <message>
      <source>For a diversion, add the areas or streets to avoid. For the runs between a garage and planned routes, start at the garage and give the routes in place of an end.</source>
      <translation>规划绕行时，请添加要避让的区域或街道。规划停车场与已规划线路之间的行程时，请以停车场为起点，并用线路代替终点。</translation>
    </message>
    <message>
      <source>For a route that is no loop, buses and cost include a way back of the same length and time.</source>
      <translation>对于非环线，配车数和成本包含长度与时间相同的回程。</translation>
    </message>
    <message>
      <source>For each loop after the first.</source>
      <translation>第一个之外的每个环圈。</translation>
    </message>
    <message>
      <source>For example: {example}</source>
      <translation>例如：{example}</translation>
    </message>
    <message>
      <source>For the turn list.</source>
      <translation>用于行驶指引。</translation>
    </message>
    <message>
      <source>For {requests} requests a day around the route "{route}", with a fleet of {buses}, {mode} is the quickest from door to door.</source>
      <translation>线路“{route}”周边每天有 {requests} 个请求、配车 {buses} 辆时，{mode}的门到门时间最短。</translation>
    </message>
    <message>
      <source>Fri</source>
      <translation>周五</translation>
    </message>
    <message>
      <source>From</source>
      <translation>起点</translation>
    </message>
    <message>
      <source>From the roads' file: {count}.</source>
      <translation>来自道路文件：{count} 个。</translation>
    </message>
    <message>
      <source>From these sources:</source>
      <translation>来自以下数据：</translation>
    </message>
    <message>
      <source>Fuel stations</source>
      <translation>补能站</translation>
    </message>
    <message>
      <source>Full</source>
      <translation>满箱</translation>
    </message>
    <message>
      <source>Further figures</source>
      <translation>其他指标</translation>
    </message>
    <message>
      <source>Further service</source>
      <translation>其他现有线路</translation>
    </message>
    <message>
      <source>Furthest distance from the route to a station</source>
      <translation>线路到补给站的最远距离</translation>
    </message>
    <message>
      <source>GPS or OpenStreetMap (WGS 84)</source>
      <translation>GPS 或 OpenStreetMap（WGS 84）</translation>
    </message>
    <message>
      <source>GPX for drivers</source>
      <translation>供驾驶员使用的 GPX</translation>
    </message>
    <message>
      <source>GTFS feed</source>
      <translation>GTFS 数据</translation>
    </message>
    <message>
      <source>GTFS feed: {agencies}</source>
      <translation>GTFS 数据：{agencies}</translation>
    </message>
    <message>
      <source>GTFS feeds and OSM files</source>
      <translation>GTFS 数据和 OSM 文件</translation>
    </message>
    <message>
      <source>GTFS feeds, OpenStreetMap files and lines</source>
      <translation>GTFS 数据、OpenStreetMap 文件和线图层</translation>
    </message>
    <message>
      <source>Gained</source>
      <translation>新增</translation>
    </message>
    <message>
      <source>Gained per {unit} since the budget before: {gain}.</source>
      <translation>与上一档预算相比，每{unit}增加：{gain}。</translation>
    </message>
    <message>
      <source>Gap to the best</source>
      <translation>与最优解的差距</translation>
    </message>
    <message>
      <source>Gaps closed between the ends of lines: {count}.</source>
      <translation>已闭合的线端点间隙：{count} 处。</translation>
    </message>
    <message>
      <source>Gates, departments and repeats counted with their place: {count}.</source>
      <translation>并入所属兴趣点的出入口、科室和重复项：{count} 个。</translation>
    </message>
    <message>
      <source>GeoPackage</source>
      <translation>GeoPackage 文件</translation>
    </message>
    <message>
      <source>GeoPackage (*.gpkg)</source>
      <translation>GeoPackage 文件 (*.gpkg)</translation>
    </message>
    <message>
      <source>GeoPackage with styles…</source>
      <translation>带样式的 GeoPackage…</translation>
    </message>
    <message>
      <source>Getting ready to edit</source>
      <translation>正在准备编辑</translation>
    </message>
    <message>
      <source>Give a name.</source>
      <translation>请输入名称。</translation>
    </message>
    <message>
      <source>Give a number from 0 to {last}.</source>
      <translation>请给出 0 到 {last} 之间的编号。</translation>
    </message>
    <message>
      <source>Give a point as longitude and latitude, in degrees.</source>
      <translation>请以经度和纬度（度）给出点的位置。</translation>
    </message>
    <message>
      <source>Give a roads layer with layers or tables of places, or an OSM file, which has its own places and turn restrictions. Set the depot and one budget: a length, a run time or a number of buses. A far terminal makes it a line. Only the paper method runs without a budget.</source>
      <translation>请提供道路图层及兴趣点图层或表格，或提供自带兴趣点和转向限制的 OSM 文件。设置场站和一种预算：长度、运行时间或配车数。设置终点站则规划非环线。只有论文方法可不设预算。</translation>
    </message>
    <message>
      <source>Give a route, its laps, the use per km and stations with a price field. Or give no route, and a table of the stations in driving order, with their price and the use to the next one.</source>
      <translation>请提供线路、圈数、每公里消耗量和带价格字段的补能站。也可不提供线路，而提供按行驶顺序排列的补能站表，含价格和到下一站的消耗量。</translation>
    </message>
    <message>
      <source>Give distances of 0 or more, with a row and a column for the depot and each booking.</source>
      <translation>距离须不小于 0，场站和每个预约各占一行一列。</translation>
    </message>
    <message>
      <source>Give each buffer its own distance, and a wider one no more value than a narrower.</source>
      <translation>各缓冲区的距离不能相同，较宽缓冲区的值不能高于较窄的。</translation>
    </message>
    <message>
      <source>Give either the end of the path, or a planned route to drive to and back from.</source>
      <translation>请给出路径的终点，或给出要往返的已规划线路，二者择一。</translation>
    </message>
    <message>
      <source>Give either the requests an hour or a table of bookings.</source>
      <translation>请给出每小时请求数或预约表，二者选一。</translation>
    </message>
    <message>
      <source>Give four speeds: on expressways, arterials, secondary roads and local streets.</source>
      <translation>请给出四个车速：快速路、主干道、次干道和支路。</translation>
    </message>
    <message>
      <source>Give it the same figures, without planning.</source>
      <translation>不做规划，只为它计算同样的指标。</translation>
    </message>
    <message>
      <source>Give one budget: a length, a run time or a number of buses.</source>
      <translation>请给出一种预算：长度、运行时间或配车数。</translation>
    </message>
    <message>
      <source>Give the agency's web address in full, as in {example}, not {value!r}.</source>
      <translation>请给出运营机构的完整网址，如 {example}，而不是 {value!r}。</translation>
    </message>
    <message>
      <source>Give the budget as a length, a run time or a number of buses.</source>
      <translation>以长度、运行时间或配车数给出预算。</translation>
    </message>
    <message>
      <source>Give the colour as #rrggbb, such as #0072b2.</source>
      <translation>请以 #rrggbb 格式给出颜色，例如 #0072b2。</translation>
    </message>
    <message>
      <source>Give the date as year-month-day, as in 2030-01-31, not {value!r}.</source>
      <translation>请按“年-月-日”填写日期，例如 2030-01-31，而不是 {value!r}。</translation>
    </message>
    <message>
      <source>Give the feed's language as a code, such as de or pt-BR, not {value!r}.</source>
      <translation>请用代码给出 GTFS 数据的语言，如 zh 或 pt-BR，而不是 {value!r}。</translation>
    </message>
    <message>
      <source>Give the feed's start date as year-month-day, as in 2030-01-31, not {value!r}.</source>
      <translation>请按“年-月-日”给出 GTFS 数据的起始日期，如 2030-01-31，而不是 {value!r}。</translation>
    </message>
    <message>
      <source>Give the feed's time zone, such as Europe/Berlin.</source>
      <translation>请给出 GTFS 数据的时区，如 Asia/Shanghai。</translation>
    </message>
    <message>
      <source>Give the other budgets as numbers, such as 8; 10; 12.</source>
      <translation>请以数字给出其他预算，例如 8; 10; 12。</translation>
    </message>
    <message>
      <source>Give the periods as one text, like this: {example}</source>
      <translation>请将各时段写成一段文本，例如：{example}</translation>
    </message>
    <message>
      <source>Give the requests an hour, or a table of bookings with a pickup, a drop-off and a time. The result also shows at what demand the fixed route wins, and the least fleet for a wanted wait.</source>
      <translation>请给出每小时请求数，或含上车点、下车点和时间的预约表。结果还会给出固定线路从多大需求起占优，以及达到目标候车时间所需的最少配车。</translation>
    </message>
    <message>
      <source>Give the vehicle's use per km.</source>
      <translation>请给出车辆每公里的消耗量。</translation>
    </message>
    <message>
      <source>Gives any bus line the figures of a designed route, and marks each illegal move on it.</source>
      <translation>为任意公交线路计算与设计线路相同的指标，并标出其中每处违规行驶。</translation>
    </message>
    <message>
      <source>Going by its name, every place was taken as "{category}".</source>
      <translation>根据其名称，所有兴趣点都视为“{category}”。</translation>
    </message>
    <message>
      <source>Greedy share</source>
      <translation>贪婪比例</translation>
    </message>
    <message>
      <source>Guessed from the nearest city, so check it near a border.</source>
      <translation>根据最近的城市推测，靠近时区边界时请核对。</translation>
    </message>
    <message>
      <source>Guessed: {field}</source>
      <translation>自动识别：{field}</translation>
    </message>
    <message>
      <source>Hail and ride</source>
      <translation>招手即停</translation>
    </message>
    <message>
      <source>Hardly anyone gains from it: very few trips get quicker than on foot or by other buses.</source>
      <translation>几乎无人受益：比步行或乘其他公交更快的出行极少。</translation>
    </message>
    <message>
      <source>Hardly anyone gains from {routes}: very few trips get quicker than on foot or by today's buses.</source>
      <translation>几乎没有人从 {routes} 受益：比步行或现有公交更快的出行极少。</translation>
    </message>
    <message>
      <source>Headway</source>
      <translation>发车间隔</translation>
    </message>
    <message>
      <source>Headways</source>
      <translation>各时段发车间隔</translation>
    </message>
    <message>
      <source>Headways by period</source>
      <translation>分时段发车间隔</translation>
    </message>
    <message>
      <source>Helps hardly anyone</source>
      <translation>几乎无人受益</translation>
    </message>
    <message>
      <source>Higher penalties give one plain loop that riders can read.</source>
      <translation>惩罚越高，越容易得到乘客一看就懂的简单环线。</translation>
    </message>
    <message>
      <source>Homes</source>
      <translation>住宅</translation>
    </message>
    <message>
      <source>Homes and trips that you leave out are estimated.</source>
      <translation>未提供的住宅和出行将使用估算值。</translation>
    </message>
    <message>
      <source>Homes are taken to lie evenly along the local streets, as the map shows too few of them. Figures are shares; for numbers of people, add a layer of homes.</source>
      <translation>地图上的住宅太少，故假定住宅沿支路均匀分布。指标为占比；如需人数，请添加住宅图层。</translation>
    </message>
    <message>
      <source>Homes are taken to lie evenly on residential land, as the map shows too few buildings. Figures are shares; for numbers of people, add a layer of homes.</source>
      <translation>地图上的建筑太少，故假定住宅在居住用地内均匀分布。指标为占比；如需人数，请添加住宅图层。</translation>
    </message>
    <message>
      <source>Homes that are poorly served today</source>
      <translation>现状公交服务不足的住宅</translation>
    </message>
    <message>
      <source>Hospitals</source>
      <translation>医院</translation>
    </message>
    <message>
      <source>Hospitals within a walk</source>
      <translation>步行范围内的医院</translation>
    </message>
    <message>
      <source>How far a point may lie from a road that a bus can use.</source>
      <translation>点与公交车可通行道路之间的最大距离。</translation>
    </message>
    <message>
      <source>How far does one get from here?</source>
      <translation>从这里能到多远？</translation>
    </message>
    <message>
      <source>How far one gets</source>
      <translation>可达范围</translation>
    </message>
    <message>
      <source>How far one step moves a Q-value.</source>
      <translation>每一步对 Q 值的更新幅度。</translation>
    </message>
    <message>
      <source>How it compares with today</source>
      <translation>与现状相比</translation>
    </message>
    <message>
      <source>How many are tried, at even gaps over the window.</source>
      <translation>在时段内等间隔试算的个数。</translation>
    </message>
    <message>
      <source>How much of its weight a place loses if it is served.</source>
      <translation>已有公交覆盖的兴趣点所损失的权重比例。</translation>
    </message>
    <message>
      <source>How much places count against roads and turns.</source>
      <translation>兴趣点相对于道路和转向的重要程度。</translation>
    </message>
    <message>
      <source>Id field of the points</source>
      <translation>点的编号字段</translation>
    </message>
    <message>
      <source>If runs take {margin} longer, it still needs no further bus.</source>
      <translation>即使运行时间增加 {margin}，也无需增加车辆。</translation>
    </message>
    <message>
      <source>If runs take {margin} longer, the same service needs {count} buses.</source>
      <translation>若运行时间增加 {margin}，维持同样的服务需配车 {count} 辆。</translation>
    </message>
    <message>
      <source>Illegal move</source>
      <translation>违规行驶</translation>
    </message>
    <message>
      <source>Illegal move (×) on {street}: {detail}</source>
      <translation>{street}上的违规行驶（×）：{detail}</translation>
    </message>
    <message>
      <source>Illegal moves</source>
      <translation>违规行驶</translation>
    </message>
    <message>
      <source>Import a scheme file</source>
      <translation>导入方案文件</translation>
    </message>
    <message>
      <source>Improve</source>
      <translation>优化</translation>
    </message>
    <message>
      <source>Improving the route</source>
      <translation>正在优化线路</translation>
    </message>
    <message>
      <source>Improving: {scheme}</source>
      <translation>正在优化：{scheme}</translation>
    </message>
    <message>
      <source>In "{text}", give a headway from {low} to {high} minutes.</source>
      <translation>“{text}”中的发车间隔应在 {low} 到 {high} 分钟之间。</translation>
    </message>
    <message>
      <source>In OSGeo4W Setup, select these and restart QGIS: {packages}</source>
      <translation>请在 OSGeo4W 安装程序中选择以下软件包，然后重启 QGIS：{packages}</translation>
    </message>
    <message>
      <source>In a free order it is {needed}.</source>
      <translation>若不限顺序则为 {needed}。</translation>
    </message>
    <message>
      <source>In all</source>
      <translation>合计</translation>
    </message>
    <message>
      <source>In every mode. On the route, they run at an even headway.</source>
      <translation>各模式相同。在线路上按均匀间隔发车。</translation>
    </message>
    <message>
      <source>In service from</source>
      <translation>开始运营</translation>
    </message>
    <message>
      <source>In service until</source>
      <translation>结束运营</translation>
    </message>
    <message>
      <source>In the budget's unit, with semicolons between them.</source>
      <translation>单位与预算相同，用分号分隔。</translation>
    </message>
    <message>
      <source>Income from fares and the cost of building stops are not counted.</source>
      <translation>未计票款收入和站点建设费用。</translation>
    </message>
    <message>
      <source>Inputs: {names}</source>
      <translation>输入数据：{names}</translation>
    </message>
    <message>
      <source>Install</source>
      <translation>安装</translation>
    </message>
    <message>
      <source>Install the current QGIS from qgis.org, which brings what is needed.</source>
      <translation>请从 qgis.org 安装最新的 QGIS，其中已带有所需内容。</translation>
    </message>
    <message>
      <source>Install these with your system's package manager and restart QGIS: {packages}</source>
      <translation>请用系统的包管理器安装以下软件包，然后重启 QGIS：{packages}</translation>
    </message>
    <message>
      <source>Installing {package}…</source>
      <translation>正在安装 {package}…</translation>
    </message>
    <message>
      <source>Invalid outlines repaired: {count}.</source>
      <translation>已修复的无效轮廓：{count} 个。</translation>
    </message>
    <message>
      <source>Island</source>
      <translation>孤立路网</translation>
    </message>
    <message>
      <source>It also reaches {jobs}.</source>
      <translation>此外还覆盖 {jobs}。</translation>
    </message>
    <message>
      <source>It brings {places} within a walk of a stop, with {kinds} among them.</source>
      <translation>站点步行范围内有 {places}，其中包括 {kinds}。</translation>
    </message>
    <message>
      <source>It brings {places} within a walk of a stop.</source>
      <translation>站点步行范围内有 {places}。</translation>
    </message>
    <message>
      <source>It follows no road. Draw it along the roads.</source>
      <translation>它不沿任何道路。请沿道路绘制。</translation>
    </message>
    <message>
      <source>It has fewer than two stops, so nobody can ride it.</source>
      <translation>站点少于两个，无法乘坐。</translation>
    </message>
    <message>
      <source>It has no count, so figures are shares and no numbers of people.</source>
      <translation>其中没有数量，因此指标为占比而非人数。</translation>
    </message>
    <message>
      <source>It has {count} routes, which are {length} long in all.</source>
      <translation>共有 {count} 条线路，总长 {length}。</translation>
    </message>
    <message>
      <source>It has {stops} stops, all of which exist already.</source>
      <translation>设站 {stops} 个，均为现有站点。</translation>
    </message>
    <message>
      <source>It has {stops} stops, none of which is on the map yet.</source>
      <translation>设站 {stops} 个，均为地图上尚没有的站点。</translation>
    </message>
    <message>
      <source>It has {stops} stops: {existing} existing and {new} new.</source>
      <translation>设站 {stops} 个，其中现有 {existing} 个，新设 {new} 个。</translation>
    </message>
    <message>
      <source>It holds no places.</source>
      <translation>其中没有兴趣点。</translation>
    </message>
    <message>
      <source>It is a line of {length} from {start} to {end}.</source>
      <translation>线路长 {length}，从{start}开往{end}。</translation>
    </message>
    <message>
      <source>It is a line of {length}.</source>
      <translation>线路长 {length}。</translation>
    </message>
    <message>
      <source>It is a loop of {length} that starts at {start}.</source>
      <translation>这是一条长 {length}的环线，从{start}始发。</translation>
    </message>
    <message>
      <source>It is a loop of {length}.</source>
      <translation>这是一条长 {length}的环线。</translation>
    </message>
    <message>
      <source>It is compared with what runs today: {lines}.</source>
      <translation>用于对比的现状服务是：{lines}。</translation>
    </message>
    <message>
      <source>It is needed for {purpose}.</source>
      <translation>该包用于{purpose}。</translation>
    </message>
    <message>
      <source>It makes next to no trips quicker.</source>
      <translation>几乎没有出行因它而变快。</translation>
    </message>
    <message>
      <source>It needs one bus.</source>
      <translation>需配车 1 辆。</translation>
    </message>
    <message>
      <source>It needs {count} buses.</source>
      <translation>需配车 {count} 辆。</translation>
    </message>
    <message>
      <source>It offers a quicker way than walking or other buses for about {count} trips a day.</source>
      <translation>每天约有 {count} 次出行乘坐它比步行或乘其他公交更快。</translation>
    </message>
    <message>
      <source>It offers a quicker way than walking or other buses for {count} in 10,000 trips.</source>
      <translation>每 10,000 次出行中，有 {count} 次乘坐它比步行或乘其他公交更快。</translation>
    </message>
    <message>
      <source>It runs along {streets}.</source>
      <translation>途经{streets}。</translation>
    </message>
    <message>
      <source>It runs on beyond the roads. Shorten it, or load more roads.</source>
      <translation>它超出了道路范围。请将其缩短，或加载更多道路。</translation>
    </message>
    <message>
      <source>It speeds up {quicker} of the {count} journeys between key places, and slows none.</source>
      <translation>重点地点之间的 {count} 段行程中，{quicker} 段变快，没有变慢的。</translation>
    </message>
    <message>
      <source>It states its own datum, {datum}, which was used.</source>
      <translation>数据自带坐标基准 {datum}，已按其处理。</translation>
    </message>
    <message>
      <source>It was chosen from {count} options.</source>
      <translation>本方案从 {count} 个方案中选定。</translation>
    </message>
    <message>
      <source>It would run in addition to today's buses, and only what it adds is counted.</source>
      <translation>它在现状公交之外增开，只计入新增的收益。</translation>
    </message>
    <message>
      <source>Its lead over {mode} is within the spread between days.</source>
      <translation>它相对于{mode}的优势在各天之间的波动范围内。</translation>
    </message>
    <message>
      <source>Its opposite direction runs too.</source>
      <translation>其反向线路也一并运行。</translation>
    </message>
    <message>
      <source>Its routes run too.</source>
      <translation>其中的线路也一并运行。</translation>
    </message>
    <message>
      <source>Its scheme, or the number of one of its routes. The others become its alternatives.</source>
      <translation>填写其奖励方案的名称，或其任一线路的编号。其余方案列为比选方案。</translation>
    </message>
    <message>
      <source>Jobs</source>
      <translation>岗位</translation>
    </message>
    <message>
      <source>Jobs field</source>
      <translation>岗位数字段</translation>
    </message>
    <message>
      <source>Jobs within a walk</source>
      <translation>步行范围内的岗位</translation>
    </message>
    <message>
      <source>Join lines that cross without a junction</source>
      <translation>连接相交但无交叉口的线</translation>
    </message>
    <message>
      <source>Joining the footpaths</source>
      <translation>正在连接人行道</translation>
    </message>
    <message>
      <source>Joining tolerance</source>
      <translation>连接容差</translation>
    </message>
    <message>
      <source>Journeys</source>
      <translation>行程</translation>
    </message>
    <message>
      <source>Journeys between key places that get quicker: {quicker} of {count}. Slower: {slower}.</source>
      <translation>重点地点之间的 {count} 段行程中，{quicker} 段变快，{slower} 段变慢。</translation>
    </message>
    <message>
      <source>Keep these</source>
      <translation>保留这些线路</translation>
    </message>
    <message>
      <source>Keeps left</source>
      <translation>靠左行驶</translation>
    </message>
    <message>
      <source>Keeps left, as the roads show</source>
      <translation>靠左行驶（由道路判断）</translation>
    </message>
    <message>
      <source>Keeps right</source>
      <translation>靠右行驶</translation>
    </message>
    <message>
      <source>Keeps right, as the roads show</source>
      <translation>靠右行驶（由道路判断）</translation>
    </message>
    <message>
      <source>Landmarks</source>
      <translation>地标</translation>
    </message>
    <message>
      <source>Lanes</source>
      <translation>车道数</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言</translation>
    </message>
    <message>
      <source>Lap</source>
      <translation>圈次</translation>
    </message>
    <message>
      <source>Laps</source>
      <translation>圈数</translation>
    </message>
    <message>
      <source>Last bus</source>
      <translation>末班车</translation>
    </message>
    <message>
      <source>Last edit</source>
      <translation>本次变化</translation>
    </message>
    <message>
      <source>Latest time field</source>
      <translation>最晚时间字段</translation>
    </message>
    <message>
      <source>Latitude and longitude, or x and y, seem to be swapped in one of them. Swap them back.</source>
      <translation>其中之一的经纬度（或 x 与 y）似乎写反了。请对调。</translation>
    </message>
    <message>
      <source>Latitude and longitude, or x and y, seem to be swapped. Swap them back.</source>
      <translation>经纬度（或 x 与 y）似乎写反了。请对调。</translation>
    </message>
    <message>
      <source>Layer</source>
      <translation>图层</translation>
    </message>
    <message>
      <source>Layer or sheet</source>
      <translation>图层或工作表</translation>
    </message>
    <message>
      <source>Layers and tables</source>
      <translation>图层和表格</translation>
    </message>
    <message>
      <source>Layers or tables of destinations. They replace those in the roads' file.</source>
      <translation>出行目的地的图层或表格，将取代道路文件中自带的兴趣点。</translation>
    </message>
    <message>
      <source>Layers or tables of the places to serve.</source>
      <translation>待服务地点的图层或表格。</translation>
    </message>
    <message>
      <source>Laying out the stops</source>
      <translation>正在布设站点</translation>
    </message>
    <message>
      <source>Layout</source>
      <translation>布局</translation>
    </message>
    <message>
      <source>Layout: {name}</source>
      <translation>布局：{name}</translation>
    </message>
    <message>
      <source>Layover</source>
      <translation>停站休整</translation>
    </message>
    <message>
      <source>Layover (min)</source>
      <translation>停站休整（分钟）</translation>
    </message>
    <message>
      <source>Layover is at least {layover} of the run, and fills the cycle up to whole headways. Revenue hours include layover, and leave out trips to and from the garage.</source>
      <translation>停站休整时间至少为运行时间的 {layover}，并将周转时间补足为发车间隔的整数倍。运营小时含休整时间，不含进出场行驶。</translation>
    </message>
    <message>
      <source>Lays out a saved plan's proposal on A4, with its map, stops, main figures and credits. The layout joins the project under Project &gt; Layouts, and the plan's layers join it too.</source>
      <translation>将已保存规划的推荐方案排成 A4 版面，含地图、站点、主要指标和数据来源。布局会加入工程（工程 &gt; 布局），规划的图层也一并加入。</translation>
    </message>
    <message>
      <source>Learned route</source>
      <translation>学习线路</translation>
    </message>
    <message>
      <source>Learned routes</source>
      <translation>学习线路</translation>
    </message>
    <message>
      <source>Learner: the exact answer costs nothing</source>
      <translation>学习模型：精确解的成本为零</translation>
    </message>
    <message>
      <source>Learner: {gap:+.1%} on the exact answer</source>
      <translation>学习模型：相对精确解 {gap:+.1%}</translation>
    </message>
    <message>
      <source>Learning</source>
      <translation>学习</translation>
    </message>
    <message>
      <source>Learning rate</source>
      <translation>学习率</translation>
    </message>
    <message>
      <source>Learning reached its episode limit before it converged.</source>
      <translation>学习在收敛前已达到回合上限。</translation>
    </message>
    <message>
      <source>Learning stops here at the latest.</source>
      <translation>学习最迟在此回合停止。</translation>
    </message>
    <message>
      <source>Learning stops when two Q-tables in a row agree this well.</source>
      <translation>前后两张 Q 表的吻合度达到此值时停止学习。</translation>
    </message>
    <message>
      <source>Learning: {scheme}</source>
      <translation>正在学习：{scheme}</translation>
    </message>
    <message>
      <source>Least fleet for a {wait:g} min wait</source>
      <translation>候车 {wait:g} 分钟的最少配车</translation>
    </message>
    <message>
      <source>Least level at the end</source>
      <translation>期末最低余量</translation>
    </message>
    <message>
      <source>Leave out other levels of demand, the least fleet and the idle policies.</source>
      <translation>不计算其他需求水平、最少配车和空车策略。</translation>
    </message>
    <message>
      <source>Leave these places out</source>
      <translation>移除这些兴趣点</translation>
    </message>
    <message>
      <source>Leaves</source>
      <translation>出发</translation>
    </message>
    <message>
      <source>Leaves at</source>
      <translation>发车时刻</translation>
    </message>
    <message>
      <source>Leaves the roads.</source>
      <translation>偏离了道路。</translation>
    </message>
    <message>
      <source>Leaving at any time</source>
      <translation>任意时间出发</translation>
    </message>
    <message>
      <source>Leaving between</source>
      <translation>出发时段</translation>
    </message>
    <message>
      <source>Left into {street}</source>
      <translation>左转进入{street}</translation>
    </message>
    <message>
      <source>Left turns</source>
      <translation>左转</translation>
    </message>
    <message>
      <source>Length</source>
      <translation>长度</translation>
    </message>
    <message>
      <source>Length by road class</source>
      <translation>各道路等级的长度占比</translation>
    </message>
    <message>
      <source>Level</source>
      <translation>余量</translation>
    </message>
    <message>
      <source>Level ({unit})</source>
      <translation>余量（{unit}）</translation>
    </message>
    <message>
      <source>Level at the end</source>
      <translation>期末余量</translation>
    </message>
    <message>
      <source>Level at the start</source>
      <translation>起始余量</translation>
    </message>
    <message>
      <source>Level before</source>
      <translation>补能前余量</translation>
    </message>
    <message>
      <source>Line</source>
      <translation>线路</translation>
    </message>
    <message>
      <source>Line via {street}</source>
      <translation>经{street}的线路</translation>
    </message>
    <message>
      <source>Line {number}</source>
      <translation>线路 {number}</translation>
    </message>
    <message>
      <source>Lines</source>
      <translation>线路</translation>
    </message>
    <message>
      <source>Lines closed by the field "{field}": {count}.</source>
      <translation>被字段“{field}”封闭的线：{count} 条。</translation>
    </message>
    <message>
      <source>Lines from a feed keep the chosen day's departures, on the days that have the same ones, and all with the stops of their usual trip. Their yearly figures are of the feed's whole week.</source>
      <translation>来自 GTFS 的线路保留所选日期的班次，仅在班次相同的日子运行，各班次均采用其常规班次的站点。其年度指标按 GTFS 的整周计算。</translation>
    </message>
    <message>
      <source>Lines of zero length skipped: {count}.</source>
      <translation>跳过的零长度线：{count} 条。</translation>
    </message>
    <message>
      <source>Lines on different levels pass over each other.</source>
      <translation>不同层级的线互不连通。</translation>
    </message>
    <message>
      <source>Lines skipped as they are not bus lines: {count}.</source>
      <translation>因不是公交线路而跳过：{count} 条。</translation>
    </message>
    <message>
      <source>Lines skipped as they follow none of these roads: {count}.</source>
      <translation>因不沿这些道路而跳过的线路：{count} 条。</translation>
    </message>
    <message>
      <source>Lines that every route must drive as they are: whole, and in their direction.</source>
      <translation>每条线路都必须原样行驶的线：完整经过，且方向一致。</translation>
    </message>
    <message>
      <source>Lines that run on beyond the roads: {count}. Their lengths, stops and places are those on the roads, while figures from a timetable are those of the whole line.</source>
      <translation>驶出路网范围的线路：{count} 条。其长度、站点和地点只计路网内的部分，来自时刻表的指标则按全线计算。</translation>
    </message>
    <message>
      <source>Lines that stay. Places near them count for less.</source>
      <translation>保留的线路。其附近兴趣点的权重会降低。</translation>
    </message>
    <message>
      <source>Lines that the field "{field}" closes to buses: {closed}; opens: {opened}.</source>
      <translation>字段“{field}”对公交封闭的线：{closed} 条；开放的线：{opened} 条。</translation>
    </message>
    <message>
      <source>Lines to score</source>
      <translation>要评分的线路</translation>
    </message>
    <message>
      <source>Lines with illegal moves, which are marked on the map: {count}.</source>
      <translation>含违规行驶的线路（已在地图上标出）：{count} 条。</translation>
    </message>
    <message>
      <source>Lines with no class in the field "{field}", assumed to be local roads: {count}.</source>
      <translation>字段“{field}”中没有等级、被视为支路的线：{count}。</translation>
    </message>
    <message>
      <source>Lines with no timetable: {count}. Their times, buses and cost are modelled, at the plan's own headway and hours.</source>
      <translation>没有时刻表的线路：{count} 条。其时间、车辆数和成本为模型估算值，采用本方案的发车间隔和运营时间。</translation>
    </message>
    <message>
      <source>Lines with no usable shape in the feed take the shortest way from stop to stop.</source>
      <translation>GTFS 中没有可用线形的线路，按站间最短路径行驶。</translation>
    </message>
    <message>
      <source>List them</source>
      <translation>查看列表</translation>
    </message>
    <message>
      <source>Lists</source>
      <translation>列表</translation>
    </message>
    <message>
      <source>Load along the route</source>
      <translation>沿线断面客流</translation>
    </message>
    <message>
      <source>Local</source>
      <translation>支路</translation>
    </message>
    <message>
      <source>Local knowledge</source>
      <translation>本地情况</translation>
    </message>
    <message>
      <source>Lock</source>
      <translation>锁定</translation>
    </message>
    <message>
      <source>Longest</source>
      <translation>最长</translation>
    </message>
    <message>
      <source>Longest detour</source>
      <translation>最长绕行时间</translation>
    </message>
    <message>
      <source>Longest ride</source>
      <translation>最长乘车时间</translation>
    </message>
    <message>
      <source>Longest tour</source>
      <translation>最长行程时间</translation>
    </message>
    <message>
      <source>Longest trip</source>
      <translation>最长出行时间</translation>
    </message>
    <message>
      <source>Longest wait</source>
      <translation>最长候车时间</translation>
    </message>
    <message>
      <source>Longest walk</source>
      <translation>最长步行距离</translation>
    </message>
    <message>
      <source>Loop or dial-a-ride? Run a day of requests on the selected route, and on demand.</source>
      <translation>环线还是预约公交？在所选线路上和按需模式下模拟一天的请求。</translation>
    </message>
    <message>
      <source>Loop via {stop}</source>
      <translation>环线（经{stop}）</translation>
    </message>
    <message>
      <source>Loop via {street}</source>
      <translation>经{street}的环线</translation>
    </message>
    <message>
      <source>Made with Cruise Planner {version}.</source>
      <translation>由 Cruise Planner {version} 生成。</translation>
    </message>
    <message>
      <source>Main figures</source>
      <translation>主要指标</translation>
    </message>
    <message>
      <source>Make a print layout</source>
      <translation>生成打印布局</translation>
    </message>
    <message>
      <source>Makes a banned turn.</source>
      <translation>作了被禁止的转向。</translation>
    </message>
    <message>
      <source>Map</source>
      <translation>地图</translation>
    </message>
    <message>
      <source>Map as an image</source>
      <translation>地图图像</translation>
    </message>
    <message>
      <source>Map data (Overpass)</source>
      <translation>地图数据（Overpass）</translation>
    </message>
    <message>
      <source>Map layers</source>
      <translation>地图图层</translation>
    </message>
    <message>
      <source>Marks the spots where the road data may mislead a plan: near misses, crossings without a junction, one-way traps, islands, unknown codes, broken turn restrictions, and closed roads that a bus line uses. Each point says what is wrong. The roads are not changed.</source>
      <translation>标出道路数据中可能误导规划的位置：端点未接上、相交但无交叉口、单行死路、孤立路网、未知代码、无效的转向限制，以及有公交线路经过的封闭道路。每个点都说明问题所在。不会修改道路。</translation>
    </message>
    <message>
      <source>Matching the lines to the roads</source>
      <translation>正在将线路匹配到道路</translation>
    </message>
    <message>
      <source>Mean</source>
      <translation>平均</translation>
    </message>
    <message>
      <source>Mean of {days} days</source>
      <translation>{days} 天的平均值</translation>
    </message>
    <message>
      <source>Mean wait (min)</source>
      <translation>平均候车（分钟）</translation>
    </message>
    <message>
      <source>Meaning</source>
      <translation>含义</translation>
    </message>
    <message>
      <source>Meaning of a one-way code: forward, backward, both or closed</source>
      <translation>单行代码的含义：forward（正向）、backward（反向）、both（双向）或 closed（封闭）</translation>
    </message>
    <message>
      <source>Measuring the ways between the bookings</source>
      <translation>正在计算各预约之间的路径</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>方法</translation>
    </message>
    <message>
      <source>Midday</source>
      <translation>午间</translation>
    </message>
    <message>
      <source>Min saved</source>
      <translation>节省分钟</translation>
    </message>
    <message>
      <source>Minibus</source>
      <translation>小型公交车</translation>
    </message>
    <message>
      <source>Minimise</source>
      <translation>最小化目标</translation>
    </message>
    <message>
      <source>Minimum purchase</source>
      <translation>最小购买量</translation>
    </message>
    <message>
      <source>Minutes from door to door, with walks, waits and transfers, by bus or on foot if that is quicker.</source>
      <translation>门到门的分钟数，含步行、候车和换乘；步行更快时按步行计。</translation>
    </message>
    <message>
      <source>Minutes from the start</source>
      <translation>距起点分钟数</translation>
    </message>
    <message>
      <source>Minutes saved a day</source>
      <translation>每日节省分钟数</translation>
    </message>
    <message>
      <source>Minutes saved per 10,000 trips</source>
      <translation>每万次出行节省分钟数</translation>
    </message>
    <message>
      <source>Minutes saved per further {long_unit}</source>
      <translation>每增加 1 {long_unit}节省的分钟数</translation>
    </message>
    <message>
      <source>Minutes saved per trip from or to the zone</source>
      <translation>进出该小区的每次出行节省的分钟数</translation>
    </message>
    <message>
      <source>Minutes there / back</source>
      <translation>去程 / 回程（分钟）</translation>
    </message>
    <message>
      <source>Missed: {count}</source>
      <translation>未覆盖：{count}</translation>
    </message>
    <message>
      <source>Modes</source>
      <translation>模式</translation>
    </message>
    <message>
      <source>Mon</source>
      <translation>周一</translation>
    </message>
    <message>
      <source>More settings</source>
      <translation>更多设置</translation>
    </message>
    <message>
      <source>Most of the way, buses go out and back along the same streets.</source>
      <translation>大部分路段上，公交车沿相同街道往返。</translation>
    </message>
    <message>
      <source>Most on board</source>
      <translation>最大载客数</translation>
    </message>
    <message>
      <source>Most rides</source>
      <translation>最多乘车次数</translation>
    </message>
    <message>
      <source>Most tours</source>
      <translation>最多行程数</translation>
    </message>
    <message>
      <source>Motorway, with no stops</source>
      <translation>高速公路（不设站）</translation>
    </message>
    <message>
      <source>Motorways and trunk roads.</source>
      <translation>高速公路和城市快速路。</translation>
    </message>
    <message>
      <source>Motorways and tunnels reach no places</source>
      <translation>高速公路和隧道不覆盖兴趣点</translation>
    </message>
    <message>
      <source>Move the buses on the map. QGIS's Temporal Controller sets the time and speed.</source>
      <translation>让公交车在地图上行驶。时间和速度由 QGIS 的时态控制器设置。</translation>
    </message>
    <message>
      <source>Moves on the scored lines that a bus may not make: {count}.</source>
      <translation>所评估线路中的违规行驶：{count} 处。</translation>
    </message>
    <message>
      <source>Must-visit point {number}</source>
      <translation>必经点 {number}</translation>
    </message>
    <message>
      <source>Must-visit points</source>
      <translation>必经点</translation>
    </message>
    <message>
      <source>N</source>
      <translation>北</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Name at least one file to write, such as a report or a GTFS feed.</source>
      <translation>请至少指定一个输出文件，如报告或 GTFS 数据。</translation>
    </message>
    <message>
      <source>Name of the proposal</source>
      <translation>方案名称</translation>
    </message>
    <message>
      <source>Name, recolour, copy or delete a route.</source>
      <translation>命名、改色、复制或删除线路。</translation>
    </message>
    <message>
      <source>Near miss</source>
      <translation>端点未接上</translation>
    </message>
    <message>
      <source>Near {place}</source>
      <translation>{place}附近</translation>
    </message>
    <message>
      <source>Near-side turn</source>
      <translation>近侧转弯</translation>
    </message>
    <message>
      <source>Nearer to 1, learning looks further ahead.</source>
      <translation>越接近 1，学习越看重长远回报。</translation>
    </message>
    <message>
      <source>New route</source>
      <translation>新线路</translation>
    </message>
    <message>
      <source>New stop</source>
      <translation>新设站点</translation>
    </message>
    <message>
      <source>No booking has a passenger.</source>
      <translation>所有预约都没有乘客。</translation>
    </message>
    <message>
      <source>No budget</source>
      <translation>不设预算</translation>
    </message>
    <message>
      <source>No bus line in {file} follows the roads. Choose other lines, or draw them along the roads.</source>
      <translation>{file} 中没有沿道路行驶的公交线路。请选择其他线路，或沿道路绘制。</translation>
    </message>
    <message>
      <source>No bus runs in this window.</source>
      <translation>该时段内没有公交运行。</translation>
    </message>
    <message>
      <source>No category field was found.</source>
      <translation>未找到类别字段。</translation>
    </message>
    <message>
      <source>No choice has been made yet, so this is the first-ranked of {count} options.</source>
      <translation>尚未选定方案，此处列出 {count} 个方案中排名第一的。</translation>
    </message>
    <message>
      <source>No cost per hour or distance was given, so it has no price yet.</source>
      <translation>未给出每小时或每单位里程的成本，因此尚无费用估算。</translation>
    </message>
    <message>
      <source>No header was found in {file}, which begins "{line}". Add a row that names the columns, with one of: {layouts}. If that text is garbled, set the encoding.</source>
      <translation>在 {file} 中未找到表头，文件开头为“{line}”。请添加一行列名，包含以下之一：{layouts}。若文字为乱码，请设置编码。</translation>
    </message>
    <message>
      <source>No homes lie within a {walk} walk of a stop.</source>
      <translation>站点步行 {walk}范围内没有住宅。</translation>
    </message>
    <message>
      <source>No legal route from the depot drives the stretches to keep and gets to its end, whatever the budget. Check that a bus can reach each one, and drive on from it.</source>
      <translation>无论预算多少，都没有合法线路能从场站出发、驶过要保留的路段并到达终点。请检查公交车能否到达每个路段并继续行驶。</translation>
    </message>
    <message>
      <source>No legal route joins the depot, the must-visit points and the terminal, whatever the budget. Move one of them, or check the one-way streets and closed roads between them.</source>
      <translation>无论预算多少，都没有连接场站、必经点和终点站的合法线路。请移动其中之一，或检查其间的单行道和封闭道路。</translation>
    </message>
    <message>
      <source>No legal route passes these points in this order.</source>
      <translation>没有合法线路能按此顺序经过这些点。</translation>
    </message>
    <message>
      <source>No legal route within the budget has the must-visit points, the locked stretches and the stops that you set. Raise the budget, or keep less.</source>
      <translation>预算内没有合法线路能包含必经点、锁定的路段和您设置的站点。请提高预算，或减少保留的内容。</translation>
    </message>
    <message>
      <source>No legal way joins the waypoints on either side.</source>
      <translation>两侧的途经点之间没有合法路径。</translation>
    </message>
    <message>
      <source>No legal way leads round a road or turn that is closed to this vehicle.</source>
      <translation>没有合法路径可绕过该车辆不能通行的道路或转向。</translation>
    </message>
    <message>
      <source>No line in {file} is a road, by its class. Check the road class field and its mapping.</source>
      <translation>按等级判断，{file} 中没有一条线是道路。请检查道路等级字段及其对应关系。</translation>
    </message>
    <message>
      <source>No mode serves any of these requests.</source>
      <translation>没有任何模式能服务这些请求。</translation>
    </message>
    <message>
      <source>No one-way field was found, so every road counts as two-way.</source>
      <translation>未找到单行字段，所有道路都视为双向。</translation>
    </message>
    <message>
      <source>No one-way field: roads are assumed to be two-way.</source>
      <translation>没有单行字段：道路都视为双向。</translation>
    </message>
    <message>
      <source>No other buses were given, so its gains are against walking alone. Where buses run already, they are likely to be smaller.</source>
      <translation>未提供其他公交的数据，因此收益只是与步行相比。在已有公交的地方，收益很可能更小。</translation>
    </message>
    <message>
      <source>No place called {name} was found. Check the spelling, or add the country.</source>
      <translation>未找到名为 {name} 的地点。请检查拼写，或加上国家名称。</translation>
    </message>
    <message>
      <source>No place has a weight above 0 in "{field}".</source>
      <translation>“{field}”中没有权重大于 0 的兴趣点。</translation>
    </message>
    <message>
      <source>No place with a position was found in {files}. Choose other places.</source>
      <translation>在 {files} 中未找到带位置的兴趣点。请选择其他兴趣点。</translation>
    </message>
    <message>
      <source>No places lie near these lines, so none count in their figures.</source>
      <translation>这些线路附近没有兴趣点，因此指标中未计入任何兴趣点。</translation>
    </message>
    <message>
      <source>No plan was found within the limit of {seconds:g} s. Use fewer laps or stations, or a smaller minimum purchase.</source>
      <translation>在 {seconds:g} 秒的时限内未找到方案。请减少圈数或补能站，或降低最小购买量。</translation>
    </message>
    <message>
      <source>No ride takes more than {time} over its direct drive.</source>
      <translation>每次乘车都不会比直达多出 {time} 以上。</translation>
    </message>
    <message>
      <source>No road class field was found, so every road counts as local.</source>
      <translation>未找到道路等级字段，所有道路都视为支路。</translation>
    </message>
    <message>
      <source>No road class field: every line is assumed to be a local road.</source>
      <translation>没有道路等级字段：所有线都视为支路。</translation>
    </message>
    <message>
      <source>No road that a bus can use lies near here.</source>
      <translation>附近没有公交车可通行的道路。</translation>
    </message>
    <message>
      <source>No room to turn round</source>
      <translation>无掉头空间</translation>
    </message>
    <message>
      <source>No route has two stops. Lengthen the route or shorten the stop spacing.</source>
      <translation>没有线路具有两个车站。请加长线路或缩短站距。</translation>
    </message>
    <message>
      <source>No route within the budget has {stop} at its doors, so the bus stops across the street.</source>
      <translation>预算内没有线路能使车门朝向{stop}，因此公交车停靠在街道对面。</translation>
    </message>
    <message>
      <source>No routes yet. Plan some, or open a saved plan.</source>
      <translation>还没有线路。请先规划，或打开已保存的规划。</translation>
    </message>
    <message>
      <source>No shop, school or other place on the map is within a walk of a stop.</source>
      <translation>站点步行范围内没有地图上的商店、学校或其他兴趣点。</translation>
    </message>
    <message>
      <source>No station in {file} has a price. Fill in the prices, or choose another price field.</source>
      <translation>{file} 中没有任何补能站带有价格。请填写价格，或选择其他价格字段。</translation>
    </message>
    <message>
      <source>No station with a position was found in {file}. Choose other stations.</source>
      <translation>在 {file} 中未找到带位置的补能站。请选择其他补能站。</translation>
    </message>
    <message>
      <source>No station with a price in {file} is within {limit} of the route. The nearest, {name}, is {distance} away. Allow a longer distance, or choose other stations.</source>
      <translation>{file} 中没有带价格的补能站位于线路 {limit}以内。最近的是 {name}，相距 {distance}。请放宽距离，或选择其他补能站。</translation>
    </message>
    <message>
      <source>No timetable shows a town bus on these roads, so run times follow the usual speeds.</source>
      <translation>时刻表中没有在这些道路上运行的市区公交，因此运行时间按常用速度计算。</translation>
    </message>
    <message>
      <source>No trip of the table both starts and ends in the area of the roads. Choose other trips.</source>
      <translation>表格中没有起点和终点都在道路范围内的出行。请选择其他出行数据。</translation>
    </message>
    <message>
      <source>No.</source>
      <translation>序号</translation>
    </message>
    <message>
      <source>Node {node} is taken as closed, because this is not understood: {tags}</source>
      <translation>节点 {node} 视为封闭，因为无法理解：{tags}</translation>
    </message>
    <message>
      <source>Node {node} of {file} has no position. Give every node the attributes "x" and "y".</source>
      <translation>{file} 的节点 {node} 没有位置。请为每个节点提供属性“x”和“y”。</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>None found</source>
      <translation>未找到</translation>
    </message>
    <message>
      <source>None of the others has more places within a walk of its stops.</source>
      <translation>其他方案站点步行范围内的兴趣点均不多于本方案。</translation>
    </message>
    <message>
      <source>None of the others saves more travel time.</source>
      <translation>其他方案节省的出行时间均不多于本方案。</translation>
    </message>
    <message>
      <source>None of the town's trips starts and ends near this route. Widen the area served.</source>
      <translation>本地的出行中，没有起点和终点都在这条线路附近的。请扩大服务范围。</translation>
    </message>
    <message>
      <source>None of the {count} journeys between key places changes by as much as a minute.</source>
      <translation>重点地点之间的 {count} 段行程，用时变化均不足一分钟。</translation>
    </message>
    <message>
      <source>None yet. Add some for the routes to aim at.</source>
      <translation>暂无。请添加线路要覆盖的兴趣点。</translation>
    </message>
    <message>
      <source>Normal</source>
      <translation>标准</translation>
    </message>
    <message>
      <source>Not read as drop-offs: {fields}. Those need the columns dropoff_lon and dropoff_lat.</source>
      <translation>未作为下车点读取：{fields}。下车点需要 dropoff_lon 和 dropoff_lat 两列。</translation>
    </message>
    <message>
      <source>Not served</source>
      <translation>未服务</translation>
    </message>
    <message>
      <source>Not served: even the direct drive of {booking} is over the longest ride. Allow longer rides.</source>
      <translation>未服务：{booking} 即使直达也超过最长乘车时间。请放宽乘车时间。</translation>
    </message>
    <message>
      <source>Not served: no ride for {booking} keeps both its pickup time and its time to arrive. Check them.</source>
      <translation>未服务：{booking} 的上车时间和到达时间无法同时满足。请检查。</translation>
    </message>
    <message>
      <source>Not served: the drop-off of {booking} lies over {limit} from any road that the bus can reach. Check its position, or raise the snapping distance.</source>
      <translation>未服务：{booking} 的下车点距公交车可到达的任何道路都超过 {limit}。请检查其位置，或增大捕捉距离。</translation>
    </message>
    <message>
      <source>Not served: {booking} fits in none of the tours. Allow more tours, or longer rides.</source>
      <translation>未服务：{booking} 无法排入任何行程。请增加行程数，或放宽乘车时间。</translation>
    </message>
    <message>
      <source>Not served: {booking} has no position. Add its coordinates.</source>
      <translation>未服务：{booking} 没有位置。请补充坐标。</translation>
    </message>
    <message>
      <source>Not served: {booking} is for no passengers.</source>
      <translation>未服务：{booking} 的乘客数为零。</translation>
    </message>
    <message>
      <source>Not served: {booking} is for {passengers} passengers, and the seats number {seats}. Split it, or send a larger bus.</source>
      <translation>未服务：{booking} 有 {passengers} 名乘客，而座位只有 {seats} 个。请拆分预约或改派更大的车。</translation>
    </message>
    <message>
      <source>Not served: {booking} is too far away for the longest tour. Allow longer tours.</source>
      <translation>未服务：{booking} 太远，超出最长行程。请放宽行程时长。</translation>
    </message>
    <message>
      <source>Not served: {booking} lies over {limit} from any road that the bus can reach from the depot and return from. Check its position, or raise the snapping distance.</source>
      <translation>未服务：{booking} 距公交车可从场站往返的任何道路都超过 {limit}。请检查其位置，或增大捕捉距离。</translation>
    </message>
    <message>
      <source>Not stated</source>
      <translation>未指定</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>说明</translation>
    </message>
    <message>
      <source>Nothing is bought where there is no price: {names}.</source>
      <translation>没有价格的补能站不予购买：{names}。</translation>
    </message>
    <message>
      <source>Nothing is selected in {layer}. Select features, or use the whole layer.</source>
      <translation>{layer} 中没有选中的要素。请选择要素，或使用整个图层。</translation>
    </message>
    <message>
      <source>Nothing needs to be bought.</source>
      <translation>无需购买。</translation>
    </message>
    <message>
      <source>Now</source>
      <translation>当前</translation>
    </message>
    <message>
      <source>Number</source>
      <translation>编号</translation>
    </message>
    <message>
      <source>Number of the route</source>
      <translation>线路编号</translation>
    </message>
    <message>
      <source>Numbers of the plan's routes</source>
      <translation>规划中的线路编号</translation>
    </message>
    <message>
      <source>Numbers of the routes for GTFS, GPX and the timetable</source>
      <translation>导出到 GTFS、GPX 和时刻表的线路编号</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>确定</translation>
    </message>
    <message>
      <source>OSM file, in place of a roads layer</source>
      <translation>OSM 文件（代替道路图层）</translation>
    </message>
    <message>
      <source>OSM files</source>
      <translation>OSM 文件</translation>
    </message>
    <message>
      <source>Observed speed</source>
      <translation>实测速度</translation>
    </message>
    <message>
      <source>Of all that the budget could reach.</source>
      <translation>总数为该预算可能覆盖的全部数量。</translation>
    </message>
    <message>
      <source>Of all the homes in the area of the roads.</source>
      <translation>占道路范围内全部住宅的比例。</translation>
    </message>
    <message>
      <source>Of one of the plan's routes, for the report.</source>
      <translation>对方案中某条线路的模拟，用于报告。</translation>
    </message>
    <message>
      <source>Of the homes in the area, {share} lie within a {walk} walk of a stop.</source>
      <translation>研究区域内有 {share} 的住宅位于站点步行 {walk}范围内。</translation>
    </message>
    <message>
      <source>Of the requests.</source>
      <translation>占全部请求的比例。</translation>
    </message>
    <message>
      <source>Of them all, it has the most places within a walk of its stops.</source>
      <translation>其中本方案站点步行范围内的兴趣点最多。</translation>
    </message>
    <message>
      <source>Of them all, it saves the most travel time.</source>
      <translation>其中本方案节省的出行时间最多。</translation>
    </message>
    <message>
      <source>Of those within a walk: today they have under four buses an hour, both ways together.</source>
      <translation>步行范围内的居民中，现状每小时公交不足四班（双向合计）的人数。</translation>
    </message>
    <message>
      <source>Of today's buses, only those in the given data count. Others could lessen the gains.</source>
      <translation>现状公交只计入所给数据中的线路；若还有其他线路，收益可能更小。</translation>
    </message>
    <message>
      <source>Of today's lines that have no timetable.</source>
      <translation>用于没有时刻表的现状线路。</translation>
    </message>
    <message>
      <source>Off the road</source>
      <translation>偏离道路</translation>
    </message>
    <message>
      <source>On average it saves them {time}.</source>
      <translation>平均每次节省 {time}。</translation>
    </message>
    <message>
      <source>On average over the service hours. They are drawn from the plan's trips, with two peaks.</source>
      <translation>运营时间内的平均值。请求从方案的出行中抽取，含两个高峰。</translation>
    </message>
    <message>
      <source>On board (% of riders)</source>
      <translation>断面客流（占乘客的 %）</translation>
    </message>
    <message>
      <source>On demand</source>
      <translation>按需响应</translation>
    </message>
    <message>
      <source>On {street}, {distance} from your click.</source>
      <translation>位于{street}，距点击处 {distance}。</translation>
    </message>
    <message>
      <source>One lap or one way, with stops.</source>
      <translation>一圈或单程，含停站。</translation>
    </message>
    <message>
      <source>One of them may have a wrong CRS or UTM zone, or they are of different areas. Check both.</source>
      <translation>其中之一的坐标系或 UTM 分带可能有误，或两者属于不同区域。请分别检查。</translation>
    </message>
    <message>
      <source>One option can be chosen and named as the proposal. To keep that choice, write a GeoPackage too.</source>
      <translation>可以选定一个方案作为推荐方案并为其命名。要保留这一选择，请同时写出 GeoPackage。</translation>
    </message>
    <message>
      <source>One-way</source>
      <translation>单行</translation>
    </message>
    <message>
      <source>One-way codes</source>
      <translation>单行代码</translation>
    </message>
    <message>
      <source>One-way trap</source>
      <translation>单行死路</translation>
    </message>
    <message>
      <source>One-way, against the line</source>
      <translation>单行，逆绘制方向</translation>
    </message>
    <message>
      <source>One-way, as drawn</source>
      <translation>单行，沿绘制方向</translation>
    </message>
    <message>
      <source>Only ever made where it is legal.</source>
      <translation>只在允许处掉头。</translation>
    </message>
    <message>
      <source>Only for data that has no bridges, or marks them all.</source>
      <translation>仅适用于没有桥梁或已标出全部桥梁的数据。</translation>
    </message>
    <message>
      <source>Only if the file has several</source>
      <translation>仅当文件中有多个时填写</translation>
    </message>
    <message>
      <source>Only if the plan's own has moved, or is to change.</source>
      <translation>仅当方案原有的数据已移动或需要更换时才需给出。</translation>
    </message>
    <message>
      <source>Only if there is room to turn round.</source>
      <translation>仅在有掉头空间时使用。</translation>
    </message>
    <message>
      <source>Only if you know that a bus can pass.</source>
      <translation>仅在确知公交车可以通行时使用。</translation>
    </message>
    <message>
      <source>Only road lines are known, so walks to the stops follow the roads and no footpaths.</source>
      <translation>只有道路线数据，因此到站步行沿道路计算，不含步行道。</translation>
    </message>
    <message>
      <source>Only simulate the days</source>
      <translation>只逐天模拟</translation>
    </message>
    <message>
      <source>Open a saved plan</source>
      <translation>打开已保存的规划</translation>
    </message>
    <message>
      <source>Open an OpenStreetMap file or a road layer</source>
      <translation>打开 OpenStreetMap 文件或道路图层</translation>
    </message>
    <message>
      <source>Open it</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open it to buses</source>
      <translation>对公交开放</translation>
    </message>
    <message>
      <source>Open the OSGeo4W Shell from the Start menu, run this and restart QGIS: {command}</source>
      <translation>请从开始菜单打开 OSGeo4W Shell，运行以下命令并重启 QGIS：{command}</translation>
    </message>
    <message>
      <source>Open the road at this point</source>
      <translation>开放此点所在的道路</translation>
    </message>
    <message>
      <source>Open them</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open {street} to buses</source>
      <translation>对公交开放{street}</translation>
    </message>
    <message>
      <source>OpenStreetMap brings its own.</source>
      <translation>OpenStreetMap 数据自带兴趣点。</translation>
    </message>
    <message>
      <source>OpenStreetMap download</source>
      <translation>OpenStreetMap 下载数据</translation>
    </message>
    <message>
      <source>Opened or closed spots that lie on no road, and so change nothing: {count}.</source>
      <translation>不在任何道路上、因而无效的开放或封闭点：{count} 个。</translation>
    </message>
    <message>
      <source>Opened: {name}</source>
      <translation>已开放：{name}</translation>
    </message>
    <message>
      <source>Operation</source>
      <translation>运营</translation>
    </message>
    <message>
      <source>Option</source>
      <translation>方案</translation>
    </message>
    <message>
      <source>Option to propose</source>
      <translation>推荐方案</translation>
    </message>
    <message>
      <source>Options</source>
      <translation>各方案</translation>
    </message>
    <message>
      <source>Or choose a road layer or file</source>
      <translation>或选择道路图层或文件</translation>
    </message>
    <message>
      <source>Origin</source>
      <translation>来源</translation>
    </message>
    <message>
      <source>Other budgets</source>
      <translation>其他预算</translation>
    </message>
    <message>
      <source>Other places</source>
      <translation>其他兴趣点</translation>
    </message>
    <message>
      <source>Otherwise the search chooses the order.</source>
      <translation>否则由搜索决定顺序。</translation>
    </message>
    <message>
      <source>Over a size or weight limit</source>
      <translation>超出尺寸或重量限制</translation>
    </message>
    <message>
      <source>Overlap with today</source>
      <translation>与现状重合</translation>
    </message>
    <message>
      <source>Overwrite earlier results</source>
      <translation>覆盖已有结果</translation>
    </message>
    <message>
      <source>Own size</source>
      <translation>自定义尺寸</translation>
    </message>
    <message>
      <source>Pairs that take longer are left out.</source>
      <translation>耗时更长的点对不列出。</translation>
    </message>
    <message>
      <source>Pairs with a journey within {limit:g} min: {pairs:,} of {total:,}. Departures tried: {count}.</source>
      <translation>{limit:g} 分钟内可达的点对：{pairs:,} 对，共 {total:,} 对。试算的出发时刻：{count} 个。</translation>
    </message>
    <message>
      <source>Part of it runs in both directions.</source>
      <translation>部分线路双向运行。</translation>
    </message>
    <message>
      <source>Passed</source>
      <translation>途经</translation>
    </message>
    <message>
      <source>Passenger count field</source>
      <translation>乘客数字段</translation>
    </message>
    <message>
      <source>Passengers</source>
      <translation>乘客数</translation>
    </message>
    <message>
      <source>Passengers served: {served} of {total}</source>
      <translation>已服务乘客：{served} / {total}</translation>
    </message>
    <message>
      <source>Passes a barrier, or a size limit, that stops this vehicle.</source>
      <translation>经过该车无法通过的路障或尺寸限制。</translation>
    </message>
    <message>
      <source>Past the fleet: the routes that run together need {count} buses, of {buses}.</source>
      <translation>超出车队规模：同时运营的线路共需 {count} 辆车，现有 {buses} 辆。</translation>
    </message>
    <message>
      <source>Path</source>
      <translation>路径</translation>
    </message>
    <message>
      <source>Peak</source>
      <translation>高峰</translation>
    </message>
    <message>
      <source>Peak headway</source>
      <translation>高峰发车间隔</translation>
    </message>
    <message>
      <source>Pickup times were read from "{field}".</source>
      <translation>上车时间读取自“{field}”。</translation>
    </message>
    <message>
      <source>Place</source>
      <translation>兴趣点</translation>
    </message>
    <message>
      <source>Place names (Nominatim)</source>
      <translation>地名（Nominatim）</translation>
    </message>
    <message>
      <source>Place the depot</source>
      <translation>设置场站</translation>
    </message>
    <message>
      <source>Places</source>
      <translation>兴趣点</translation>
    </message>
    <message>
      <source>Places (*.csv *.tsv *.txt *.xlsx *.xls *.ods *.gpkg *.shp *.geojson *.json *.osm *.pbf)</source>
      <translation>兴趣点 (*.csv *.tsv *.txt *.xlsx *.xls *.ods *.gpkg *.shp *.geojson *.json *.osm *.pbf)</translation>
    </message>
    <message>
      <source>Places along the line</source>
      <translation>沿线兴趣点</translation>
    </message>
    <message>
      <source>Places far outside the area of the roads skipped: {count}.</source>
      <translation>因远离道路范围而跳过的兴趣点：{count} 个。</translation>
    </message>
    <message>
      <source>Places mapped twice and counted once: {count}.</source>
      <translation>重复标绘、只计一次的兴趣点：{count} 个。</translation>
    </message>
    <message>
      <source>Places newly served</source>
      <translation>新增覆盖的兴趣点</translation>
    </message>
    <message>
      <source>Places no longer served</source>
      <translation>不再覆盖的兴趣点</translation>
    </message>
    <message>
      <source>Places per further {long_unit}</source>
      <translation>每增加一{long_unit}新增的兴趣点</translation>
    </message>
    <message>
      <source>Places served only by the proposal: {won}; only by {lines}: {lost}.</source>
      <translation>仅推荐方案覆盖的兴趣点有 {won} 个，仅{lines}覆盖的有 {lost} 个。</translation>
    </message>
    <message>
      <source>Places skipped for lack of a position: {count}.</source>
      <translation>因没有位置而跳过的兴趣点：{count} 个。</translation>
    </message>
    <message>
      <source>Places that have closed for good skipped: {count}.</source>
      <translation>跳过的已永久关闭的兴趣点：{count} 个。</translation>
    </message>
    <message>
      <source>Places that only today's line serves.</source>
      <translation>只有现状线路覆盖的兴趣点。</translation>
    </message>
    <message>
      <source>Places that today's line does not serve.</source>
      <translation>现状线路未覆盖的兴趣点。</translation>
    </message>
    <message>
      <source>Places this near are served.</source>
      <translation>此距离内的兴趣点算作已覆盖。</translation>
    </message>
    <message>
      <source>Places within</source>
      <translation>可达兴趣点</translation>
    </message>
    <message>
      <source>Places within a {walk} walk</source>
      <translation>步行 {walk} 内的兴趣点</translation>
    </message>
    <message>
      <source>Places: {name}</source>
      <translation>兴趣点：{name}</translation>
    </message>
    <message>
      <source>Placing the stops</source>
      <translation>正在布设站点</translation>
    </message>
    <message>
      <source>Plan</source>
      <translation>规划</translation>
    </message>
    <message>
      <source>Plan again</source>
      <translation>重新规划</translation>
    </message>
    <message>
      <source>Plan booked pickups</source>
      <translation>规划预约接送</translation>
    </message>
    <message>
      <source>Plan bus routes</source>
      <translation>规划公交线路</translation>
    </message>
    <message>
      <source>Plan other budgets too, and chart their reach. Each adds a search.</source>
      <translation>同时规划其他预算，并绘制其覆盖量图。每个预算增加一次搜索。</translation>
    </message>
    <message>
      <source>Plan refuelling</source>
      <translation>规划补能</translation>
    </message>
    <message>
      <source>Plan routes</source>
      <translation>规划线路</translation>
    </message>
    <message>
      <source>Planned routes</source>
      <translation>已规划的线路</translation>
    </message>
    <message>
      <source>Planning routes</source>
      <translation>正在规划线路</translation>
    </message>
    <message>
      <source>Planning the tours</source>
      <translation>正在规划行程</translation>
    </message>
    <message>
      <source>Plans one loop per scheme from the depot. Each is legal for a bus, lap after lap.</source>
      <translation>从场站出发，为每个方案规划一条环线。每条线路都可由公交车一圈接一圈地合法行驶。</translation>
    </message>
    <message>
      <source>Plans the shortest tours that take booked passengers to their drop-offs, or to the depot, within the seats and the longest ride.</source>
      <translation>在座位数和最长乘车时间之内，规划把预约乘客送到下车点或场站的最短行程。</translation>
    </message>
    <message>
      <source>Play the day</source>
      <translation>播放当天</translation>
    </message>
    <message>
      <source>Playing expert episodes</source>
      <translation>正在运行专家回合</translation>
    </message>
    <message>
      <source>Point at the route.</source>
      <translation>请指向线路。</translation>
    </message>
    <message>
      <source>Point at two different spots of the route.</source>
      <translation>请指向线路上两个不同的位置。</translation>
    </message>
    <message>
      <source>Point {number} adds the most: without it, the route is {needed}.</source>
      <translation>第 {number} 个点增加最多：去掉它后线路为 {needed}。</translation>
    </message>
    <message>
      <source>Points</source>
      <translation>点</translation>
    </message>
    <message>
      <source>Points and areas skipped: {count}.</source>
      <translation>跳过的点和面：{count} 个。</translation>
    </message>
    <message>
      <source>Points or areas with their jobs. They draw trips, as the places do.</source>
      <translation>带岗位数的点或面。岗位与地点一样吸引出行。</translation>
    </message>
    <message>
      <source>Points or areas with their residents. Without them, homes are estimated from the map.</source>
      <translation>带居民数的点或面。未提供时根据地图估算住宅。</translation>
    </message>
    <message>
      <source>Points that lie more than a walk from any way have no journeys ({count}): {ids}.</source>
      <translation>距任何道路都超出步行距离的点没有行程（{count}）：{ids}。</translation>
    </message>
    <message>
      <source>Points where lines touch on different levels, not joined: {count}.</source>
      <translation>不同层级的线相接而未连通的点：{count} 处。</translation>
    </message>
    <message>
      <source>Points with no position, or far from the roads, are left out ({count}): {ids}.</source>
      <translation>没有位置或远离道路的点已略去（{count}）：{ids}。</translation>
    </message>
    <message>
      <source>Points with prices or, without a route, a table of uses and prices.</source>
      <translation>带价格的点；没有线路时，为消耗量与价格表。</translation>
    </message>
    <message>
      <source>Poorly served</source>
      <translation>服务不足</translation>
    </message>
    <message>
      <source>Positions were converted from {datum}.</source>
      <translation>坐标已从 {datum} 转换。</translation>
    </message>
    <message>
      <source>Press one of these buttons to go on editing.</source>
      <translation>点击上方任一按钮继续编辑。</translation>
    </message>
    <message>
      <source>Price</source>
      <translation>价格</translation>
    </message>
    <message>
      <source>Price field</source>
      <translation>价格字段</translation>
    </message>
    <message>
      <source>Print layout</source>
      <translation>打印布局</translation>
    </message>
    <message>
      <source>Problem</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Problems</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>Prohibited transitions skipped, as a segment or connector is not in the layer: {count}.</source>
      <translation>因路段或连接点不在图层中而跳过的禁止转向：{count}。</translation>
    </message>
    <message>
      <source>Proposal</source>
      <translation>推荐方案</translation>
    </message>
    <message>
      <source>Proposal: {name}</source>
      <translation>推荐方案：{name}</translation>
    </message>
    <message>
      <source>Proposed</source>
      <translation>方案</translation>
    </message>
    <message>
      <source>Proposed service</source>
      <translation>拟议服务</translation>
    </message>
    <message>
      <source>Published method</source>
      <translation>论文方法</translation>
    </message>
    <message>
      <source>Pull-in from route {route}</source>
      <translation>自线路 {route} 回场</translation>
    </message>
    <message>
      <source>Pull-out to route {route}</source>
      <translation>出场至线路 {route}</translation>
    </message>
    <message>
      <source>Purchase</source>
      <translation>购买</translation>
    </message>
    <message>
      <source>Purchases</source>
      <translation>购买次数</translation>
    </message>
    <message>
      <source>Put the depot here</source>
      <translation>将场站设在此处</translation>
    </message>
    <message>
      <source>PySocks was installed after the program started. Restart it to use the proxy.</source>
      <translation>PySocks 是在程序启动后安装的。请重启程序以使用代理。</translation>
    </message>
    <message>
      <source>Q-learning</source>
      <translation>Q 学习</translation>
    </message>
    <message>
      <source>Q-learning's gap to the shortest tours is {gap:.2%}.</source>
      <translation>Q 学习与最短行程的差距为 {gap:.2%}。</translation>
    </message>
    <message>
      <source>Q-value map</source>
      <translation>Q 值图</translation>
    </message>
    <message>
      <source>Q-value maps</source>
      <translation>Q 值图</translation>
    </message>
    <message>
      <source>Quick</source>
      <translation>快速</translation>
    </message>
    <message>
      <source>Railways</source>
      <translation>铁路</translation>
    </message>
    <message>
      <source>Raise the budget or move the points.</source>
      <translation>请提高预算或移动这些点。</translation>
    </message>
    <message>
      <source>Raise the budget, or keep less.</source>
      <translation>请提高预算，或减少保留的路段。</translation>
    </message>
    <message>
      <source>Reach</source>
      <translation>覆盖</translation>
    </message>
    <message>
      <source>Reach is not a ridership forecast. It counts what lies within a walk of a stop.</source>
      <translation>覆盖不是客流预测，它统计的是车站步行范围内的对象。</translation>
    </message>
    <message>
      <source>Read all</source>
      <translation>查看全文</translation>
    </message>
    <message>
      <source>Reading</source>
      <translation>读取</translation>
    </message>
    <message>
      <source>Reading the bookings</source>
      <translation>正在读取预约</translation>
    </message>
    <message>
      <source>Reading the existing service</source>
      <translation>正在读取现有公交服务</translation>
    </message>
    <message>
      <source>Reading the homes and jobs</source>
      <translation>正在读取住宅和岗位</translation>
    </message>
    <message>
      <source>Reading the layers</source>
      <translation>正在读取图层</translation>
    </message>
    <message>
      <source>Reading the lines</source>
      <translation>正在读取线路</translation>
    </message>
    <message>
      <source>Reading the places</source>
      <translation>正在读取兴趣点</translation>
    </message>
    <message>
      <source>Reading the plan</source>
      <translation>正在读取规划</translation>
    </message>
    <message>
      <source>Reading the roads</source>
      <translation>正在读取道路</translation>
    </message>
    <message>
      <source>Reading the stations</source>
      <translation>正在读取补能站</translation>
    </message>
    <message>
      <source>Reading the trips</source>
      <translation>正在读取出行</translation>
    </message>
    <message>
      <source>Red dots ring what is lost.</source>
      <translation>红色点线圈出失去的范围。</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>重做</translation>
    </message>
    <message>
      <source>Refine</source>
      <translation>细化</translation>
    </message>
    <message>
      <source>Refused: no bus in time</source>
      <translation>被拒：没有车能及时到达</translation>
    </message>
    <message>
      <source>Refused: no ride quick enough</source>
      <translation>被拒：没有足够快的乘车方案</translation>
    </message>
    <message>
      <source>Refused: no seat</source>
      <translation>被拒：没有座位</translation>
    </message>
    <message>
      <source>Refused: no slack for a detour</source>
      <translation>被拒：没有绕行的富余时间</translation>
    </message>
    <message>
      <source>Refused: no stop within a walk</source>
      <translation>被拒：步行范围内无站点</translation>
    </message>
    <message>
      <source>Refused: outside the service hours</source>
      <translation>被拒：不在运营时间内</translation>
    </message>
    <message>
      <source>Remove the last</source>
      <translation>删除最后一个</translation>
    </message>
    <message>
      <source>Remove this point</source>
      <translation>移除此点</translation>
    </message>
    <message>
      <source>Remove this run from the project; its file stays</source>
      <translation>从工程中移除此次规划，文件仍保留</translation>
    </message>
    <message>
      <source>Rename the route</source>
      <translation>重命名线路</translation>
    </message>
    <message>
      <source>Rename the stop</source>
      <translation>重命名站点</translation>
    </message>
    <message>
      <source>Rename this stop…</source>
      <translation>重命名此站点…</translation>
    </message>
    <message>
      <source>Rename…</source>
      <translation>重命名…</translation>
    </message>
    <message>
      <source>Repeat penalty</source>
      <translation>重复惩罚</translation>
    </message>
    <message>
      <source>Repeated length</source>
      <translation>重复长度</translation>
    </message>
    <message>
      <source>Replace the PDF if it exists</source>
      <translation>PDF 已存在时将其替换</translation>
    </message>
    <message>
      <source>Report</source>
      <translation>报告</translation>
    </message>
    <message>
      <source>Requests a day</source>
      <translation>每天请求数</translation>
    </message>
    <message>
      <source>Requests an hour</source>
      <translation>每小时请求数</translation>
    </message>
    <message>
      <source>Requests are drawn from the trips that start and end this near the route.</source>
      <translation>请求从起点和终点都在线路此距离内的出行中抽取。</translation>
    </message>
    <message>
      <source>Requests are drawn from the trips that start and end within {distance} of the route.</source>
      <translation>请求从起点和终点都在线路 {distance} 以内的出行中抽取。</translation>
    </message>
    <message>
      <source>Requests refused a day</source>
      <translation>每天被拒的请求</translation>
    </message>
    <message>
      <source>Reserve</source>
      <translation>安全余量</translation>
    </message>
    <message>
      <source>Residential and other small streets.</source>
      <translation>居住区道路和其他小街。</translation>
    </message>
    <message>
      <source>Residents</source>
      <translation>居民</translation>
    </message>
    <message>
      <source>Residents are estimated from the map's buildings: about {residents:,.0f}.</source>
      <translation>居民数根据地图上的建筑估算：约 {residents:,.0f} 人。</translation>
    </message>
    <message>
      <source>Residents field</source>
      <translation>居民数字段</translation>
    </message>
    <message>
      <source>Residents poorly served today</source>
      <translation>现状服务不足的居民</translation>
    </message>
    <message>
      <source>Residents within a {walk} walk</source>
      <translation>步行 {walk} 内的居民</translation>
    </message>
    <message>
      <source>Restore the defaults</source>
      <translation>恢复默认值</translation>
    </message>
    <message>
      <source>Returns</source>
      <translation>返回</translation>
    </message>
    <message>
      <source>Returns to its start</source>
      <translation>返回起点</translation>
    </message>
    <message>
      <source>Revenue hours</source>
      <translation>运营小时</translation>
    </message>
    <message>
      <source>Revenue hours a year</source>
      <translation>年运营小时</translation>
    </message>
    <message>
      <source>Reward map</source>
      <translation>奖励图</translation>
    </message>
    <message>
      <source>Reward maps</source>
      <translation>奖励图</translation>
    </message>
    <message>
      <source>Ride</source>
      <translation>乘车</translation>
    </message>
    <message>
      <source>Riders a day</source>
      <translation>每日乘客</translation>
    </message>
    <message>
      <source>Riders a day, middle estimate</source>
      <translation>每日乘客，中间估计</translation>
    </message>
    <message>
      <source>Riders are a rough estimate that no count backs, and not a ridership forecast.</source>
      <translation>乘客量是没有实测数据支持的粗略估计，不是客流预测。</translation>
    </message>
    <message>
      <source>Riders are a rough estimate, not a forecast. Trips helped are those that could be quicker by bus, whoever makes them, and reach counts what lies within a walk of a stop.</source>
      <translation>乘客数是粗略估计，不是预测。受益出行指乘公交可以更快的出行，不论由谁完成；覆盖统计的是车站步行范围内的对象。</translation>
    </message>
    <message>
      <source>Riders are a share of the trips helped, by a logit between the bus and the better of walking and driving. A minute of riding counts {utility}, and one of walking, waiting or changing {weight} times that, as in ActivitySim's MTC model. A car does {speed} and takes {parking} to park and walk. On the existing service, {on_board} of a trip is spent on board.</source>
      <translation>乘客是受益出行的一部分，由公交与步行、驾车中较优者之间的 Logit 模型得出。参照 ActivitySim 的 MTC 模型，乘车每分钟计 {utility}，步行、候车或换乘每分钟为其 {weight} 倍。小汽车速度为 {speed}，停车和步行需 {parking}。乘现有公交时，出行时间的 {on_board} 在车上。</translation>
    </message>
    <message>
      <source>Riders are scaled to a count of today's, but are not a ridership forecast.</source>
      <translation>乘客量已按现状实测客流校准，但不是客流预测。</translation>
    </message>
    <message>
      <source>Riders cannot be estimated from these data, and reach is not a ridership forecast.</source>
      <translation>现有数据无法估算乘客量，覆盖范围也不是客流预测。</translation>
    </message>
    <message>
      <source>Riders counted today</source>
      <translation>现状实测乘客</translation>
    </message>
    <message>
      <source>Riders may board and alight between the stops.</source>
      <translation>乘客可在站点之间上下车。</translation>
    </message>
    <message>
      <source>Riders on board, in a day</source>
      <translation>全天断面客流</translation>
    </message>
    <message>
      <source>Riders per bus hour</source>
      <translation>每车时乘客数</translation>
    </message>
    <message>
      <source>Riders, as the day plays</source>
      <translation>乘客（播放时）</translation>
    </message>
    <message>
      <source>Right into {street}</source>
      <translation>右转进入{street}</translation>
    </message>
    <message>
      <source>Right turns</source>
      <translation>右转</translation>
    </message>
    <message>
      <source>Right-click the map to close or open a street, or to ban a turn.</source>
      <translation>在地图上点击右键，可封闭、开放街道或禁止转向。</translation>
    </message>
    <message>
      <source>Rivers and railways</source>
      <translation>河流与铁路</translation>
    </message>
    <message>
      <source>Rivers and shores</source>
      <translation>河流与岸线</translation>
    </message>
    <message>
      <source>Road check</source>
      <translation>道路检查</translation>
    </message>
    <message>
      <source>Road class</source>
      <translation>道路等级</translation>
    </message>
    <message>
      <source>Road ends this near each other are joined.</source>
      <translation>相距在此范围内的道路端点将被连接。</translation>
    </message>
    <message>
      <source>Road field</source>
      <translation>道路字段</translation>
    </message>
    <message>
      <source>Road options</source>
      <translation>道路选项</translation>
    </message>
    <message>
      <source>Roads</source>
      <translation>道路</translation>
    </message>
    <message>
      <source>Roads (*.pbf *.osm *.bz2 *.gz *.graphml *.gpkg *.shp *.geojson *.fgb *.zip)</source>
      <translation>道路 (*.pbf *.osm *.bz2 *.gz *.graphml *.gpkg *.shp *.geojson *.fgb *.zip)</translation>
    </message>
    <message>
      <source>Roads and barriers taken as closed because a tag is not understood: {count} (such as {tags}).</source>
      <translation>因标签无法理解而视为封闭的道路和路障：{count} 处（如 {tags}）。</translation>
    </message>
    <message>
      <source>Roads and places from OpenStreetMap. The arrow offers a search by name.</source>
      <translation>来自 OpenStreetMap 的道路和兴趣点。点击箭头可按名称搜索。</translation>
    </message>
    <message>
      <source>Roads avoided: {length}.</source>
      <translation>避让的道路：{length}。</translation>
    </message>
    <message>
      <source>Roads cut where the file lacks their nodes: {count}.</source>
      <translation>因文件缺少节点而截断的道路：{count} 条。</translation>
    </message>
    <message>
      <source>Roads narrower than the vehicle are closed.</source>
      <translation>比车辆窄的道路将被封闭。</translation>
    </message>
    <message>
      <source>Roads open to the bus: {count}.</source>
      <translation>公交车可通行的道路：{count} 条。</translation>
    </message>
    <message>
      <source>Roads that link neighbourhoods.</source>
      <translation>连接各片区的道路。</translation>
    </message>
    <message>
      <source>Roughly {low} to {high} of these trips a day might be made on it.</source>
      <translation>其中每天大约可能有 {low} 至 {high} 人次乘坐。</translation>
    </message>
    <message>
      <source>Route</source>
      <translation>线路</translation>
    </message>
    <message>
      <source>Route number</source>
      <translation>线路编号</translation>
    </message>
    <message>
      <source>Route number, if there are several</source>
      <translation>线路编号（有多条时填写）</translation>
    </message>
    <message>
      <source>Route numbers</source>
      <translation>线路编号</translation>
    </message>
    <message>
      <source>Route numbers pick routes of a plan, and none is given.</source>
      <translation>线路编号用于选择规划中的线路，但未给出规划。</translation>
    </message>
    <message>
      <source>Route {number}</source>
      <translation>线路 {number}</translation>
    </message>
    <message>
      <source>Route {number} ({scheme})</source>
      <translation>线路 {number}（{scheme}）</translation>
    </message>
    <message>
      <source>Route {number} ({scheme}) is the same as route {first} ({first_scheme}), and is drawn once.</source>
      <translation>线路 {number}（{scheme}）与线路 {first}（{first_scheme}）相同，只绘制一次。</translation>
    </message>
    <message>
      <source>Route {route} cannot stop at its start. Its first stop is {distance} on.</source>
      <translation>线路 {route} 无法在起点设站，首站位于 {distance}处。</translation>
    </message>
    <message>
      <source>Route {route} does not follow these roads. Use those that it was planned on.</source>
      <translation>线路 {route} 不在这些道路上。请使用规划它时所用的道路。</translation>
    </message>
    <message>
      <source>Route {route} has fewer than two stops and is left out.</source>
      <translation>线路 {route} 的车站少于两个，已略去。</translation>
    </message>
    <message>
      <source>Route {route} has no stop: it is all motorway, tunnel, roundabout or junction.</source>
      <translation>线路 {route} 没有站点：全线都是高速公路、隧道、环岛或交叉口。</translation>
    </message>
    <message>
      <source>Route {route} is over the budget.</source>
      <translation>线路 {route} 超出预算。</translation>
    </message>
    <message>
      <source>Route {route} no longer passes the depot, the terminal or a must-visit point.</source>
      <translation>线路 {route} 不再经过场站、终点站或某个必经点。</translation>
    </message>
    <message>
      <source>Route {route} starts or ends at the garage itself.</source>
      <translation>线路 {route} 的起点或终点就是停车场。</translation>
    </message>
    <message>
      <source>Routes</source>
      <translation>线路</translation>
    </message>
    <message>
      <source>Routes keep off roads whose limits the vehicle exceeds.</source>
      <translation>线路会避开车辆超限的道路。</translation>
    </message>
    <message>
      <source>Routes per scheme</source>
      <translation>每个方案的线路数</translation>
    </message>
    <message>
      <source>Routes that were drawn or edited by hand, and so have no score: {routes}.</source>
      <translation>手工绘制或编辑、因而没有得分的线路：{routes}。</translation>
    </message>
    <message>
      <source>Routes were being edited when this project was closed. The edits were saved.</source>
      <translation>此工程关闭时正在编辑线路，编辑内容已保存。</translation>
    </message>
    <message>
      <source>Rows far outside the area of the roads skipped: {count}.</source>
      <translation>已跳过远离道路范围的行：{count}。</translation>
    </message>
    <message>
      <source>Rows of totals skipped: {count}.</source>
      <translation>已跳过合计行：{count}。</translation>
    </message>
    <message>
      <source>Rows without a position skipped: {count}.</source>
      <translation>因没有位置而跳过的行：{count} 行。</translation>
    </message>
    <message>
      <source>Run it without and with a saved plan to see what the plan's routes change.</source>
      <translation>分别在不带和带已保存的规划时运行，即可看出规划线路带来的变化。</translation>
    </message>
    <message>
      <source>Run these settings on the route that is selected in the Compare tab.</source>
      <translation>对“比较”页中选中的线路按这些设置进行模拟。</translation>
    </message>
    <message>
      <source>Run this in a terminal and restart QGIS: {command}</source>
      <translation>请在终端中运行以下命令并重启 QGIS：{command}</translation>
    </message>
    <message>
      <source>Run this in a terminal: {command}</source>
      <translation>请在终端中运行：{command}</translation>
    </message>
    <message>
      <source>Run time</source>
      <translation>运行时间</translation>
    </message>
    <message>
      <source>Run times are estimates: {local} on local streets, {secondary} on secondary roads, {arterial} on arterials, {expressway} on expressways and {motorway} on motorways, never above the limit; {near} for a near-side turn, {far} for a far-side turn and {dwell} at each stop.</source>
      <translation>运行时间为估算值：支路 {local}，次干路 {secondary}，主干路 {arterial}，快速路 {expressway}，高速公路 {motorway}，且不超过限速；近侧转弯 {near}，远侧转弯 {far}，每站停靠 {dwell}。</translation>
    </message>
    <message>
      <source>Run times are fitted to the timetable of one line, so none is left to test them on.</source>
      <translation>运行时间仅按一条线路的时刻表标定，没有其他线路可供检验。</translation>
    </message>
    <message>
      <source>Run times are fitted to the timetables of the {count} lines that are most like a town route. On a line left out of the fit, the median error is {median:.0%} and the largest {largest:.0%}.</source>
      <translation>运行时间已按最接近市区线路的 {count} 条线路的时刻表标定。对未参与标定的线路，误差中位数为 {median:.0%}，最大为 {largest:.0%}。</translation>
    </message>
    <message>
      <source>Run times are fitted to today's timetables, and have not been driven.</source>
      <translation>运行时间按现状时刻表拟合，未经实地试跑。</translation>
    </message>
    <message>
      <source>Run times follow one average speed, and have not been driven.</source>
      <translation>运行时间按统一的平均速度计算，未经实地试跑。</translation>
    </message>
    <message>
      <source>Run times follow the observed commercial speed of {speed}, which includes stops.</source>
      <translation>运行时间按实测运送速度 {speed} 计算，已含停站时间。</translation>
    </message>
    <message>
      <source>Run times rest on assumed speeds, and have not been driven.</source>
      <translation>运行时间基于假定车速，未经实地试跑。</translation>
    </message>
    <message>
      <source>Run {number}</source>
      <translation>规划 {number}</translation>
    </message>
    <message>
      <source>Running speeds</source>
      <translation>行驶速度</translation>
    </message>
    <message>
      <source>Runs the same requests and buses in three modes: on a plan's route with its stops, cruising along it with hails and detours, and on demand. It compares their waits, times and costs.</source>
      <translation>以相同的请求和车辆运行三种模式：按方案的线路和站点行驶；沿线路巡游，可招手和绕行；按需响应。并比较各模式的候车、用时和成本。</translation>
    </message>
    <message>
      <source>R² by episode</source>
      <translation>各回合的 R²</translation>
    </message>
    <message>
      <source>R² shows how well each table agrees with the one before. It is about the learned route, before any search.</source>
      <translation>R² 表示每张 Q 表与前一张的吻合程度，反映的是搜索优化之前的学习线路。</translation>
    </message>
    <message>
      <source>R² threshold</source>
      <translation>R² 阈值</translation>
    </message>
    <message>
      <source>R² threshold {value}</source>
      <translation>R² 阈值 {value}</translation>
    </message>
    <message>
      <source>Same route as</source>
      <translation>相同线路</translation>
    </message>
    <message>
      <source>Sample town</source>
      <translation>示例城镇</translation>
    </message>
    <message>
      <source>Sat</source>
      <translation>周六</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save this run under a name of your own.</source>
      <translation>以自定名称保存此次规划。</translation>
    </message>
    <message>
      <source>Saved as {file}.</source>
      <translation>已保存为 {file}。</translation>
    </message>
    <message>
      <source>Saved per trip helped</source>
      <translation>每次受益出行节省</translation>
    </message>
    <message>
      <source>Saved plan</source>
      <translation>已保存的规划</translation>
    </message>
    <message>
      <source>Saved simulation</source>
      <translation>已保存的模拟</translation>
    </message>
    <message>
      <source>Saving</source>
      <translation>正在保存</translation>
    </message>
    <message>
      <source>Saving the edits</source>
      <translation>正在保存编辑</translation>
    </message>
    <message>
      <source>Saving the edits…</source>
      <translation>正在保存编辑…</translation>
    </message>
    <message>
      <source>Saving the plan</source>
      <translation>正在保存规划</translation>
    </message>
    <message>
      <source>Say more under Fields and options.</source>
      <translation>可在“字段与选项”中指定。</translation>
    </message>
    <message>
      <source>Scheme files, one per line</source>
      <translation>方案文件，每行一个</translation>
    </message>
    <message>
      <source>Scheme {name}</source>
      <translation>奖励方案 {name}</translation>
    </message>
    <message>
      <source>Scheme {name}, edited</source>
      <translation>奖励方案 {name}，经手工修改</translation>
    </message>
    <message>
      <source>Schemes</source>
      <translation>奖励方案</translation>
    </message>
    <message>
      <source>Schemes (*.toml)</source>
      <translation>方案 (*.toml)</translation>
    </message>
    <message>
      <source>Schools</source>
      <translation>学校</translation>
    </message>
    <message>
      <source>Schools within a walk</source>
      <translation>步行范围内的学校</translation>
    </message>
    <message>
      <source>Score</source>
      <translation>得分</translation>
    </message>
    <message>
      <source>Score bus lines</source>
      <translation>公交线路评分</translation>
    </message>
    <message>
      <source>Score for extra loops</source>
      <translation>多余环圈得分</translation>
    </message>
    <message>
      <source>Score for places</source>
      <translation>兴趣点得分</translation>
    </message>
    <message>
      <source>Score for repeated length</source>
      <translation>重复长度得分</translation>
    </message>
    <message>
      <source>Score for roads</source>
      <translation>道路得分</translation>
    </message>
    <message>
      <source>Score for turns</source>
      <translation>转弯得分</translation>
    </message>
    <message>
      <source>Score of the learned route</source>
      <translation>学习线路的得分</translation>
    </message>
    <message>
      <source>Score this line</source>
      <translation>评估此线路</translation>
    </message>
    <message>
      <source>Search and learning</source>
      <translation>搜索与学习</translation>
    </message>
    <message>
      <source>Search on from this route, within the budget. Locked stretches stay.</source>
      <translation>在预算内从当前线路继续搜索。锁定的路段保持不变。</translation>
    </message>
    <message>
      <source>Seats</source>
      <translation>座位数</translation>
    </message>
    <message>
      <source>Secondary</source>
      <translation>次干路</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>随机种子</translation>
    </message>
    <message>
      <source>Select a route to highlight it and the places that it reaches.</source>
      <translation>选择一条线路，高亮显示该线路及其覆盖的兴趣点。</translation>
    </message>
    <message>
      <source>Selected features only</source>
      <translation>仅选中的要素</translation>
    </message>
    <message>
      <source>Self-crossings</source>
      <translation>自相交</translation>
    </message>
    <message>
      <source>Served</source>
      <translation>已服务</translation>
    </message>
    <message>
      <source>Service from hour</source>
      <translation>运营开始时刻</translation>
    </message>
    <message>
      <source>Service must end after it starts, and within 24 hours. For one o'clock at night, give 25.</source>
      <translation>收班时间必须晚于首班时间，且相隔不超过 24 小时。次日凌晨一点请写 25。</translation>
    </message>
    <message>
      <source>Service until hour</source>
      <translation>运营结束时刻</translation>
    </message>
    <message>
      <source>Service: {week}. A day's figures are for {days}, with the mean wait of its periods.</source>
      <translation>运营安排：{week}。每日指标按{days}计算，候车时间取各时段的平均值。</translation>
    </message>
    <message>
      <source>Set it if names look garbled.</source>
      <translation>名称出现乱码时请设置。</translation>
    </message>
    <message>
      <source>Set it only if the data's own is missing or wrong.</source>
      <translation>仅在数据自带的坐标系缺失或有误时设置。</translation>
    </message>
    <message>
      <source>Set the size and the sharpest turn</source>
      <translation>设置尺寸和最大转向角</translation>
    </message>
    <message>
      <source>Shape</source>
      <translation>线形</translation>
    </message>
    <message>
      <source>Shape routes and stops by hand. Every edit stays legal for the bus.</source>
      <translation>手动调整线路和站点。每次编辑后公交车都能合法通行。</translation>
    </message>
    <message>
      <source>Shapes with a count, taken as evenly spread and counted by the part reached: {count}.</source>
      <translation>带有数量、视为均匀分布并按覆盖部分计入的图形：{count} 个。</translation>
    </message>
    <message>
      <source>Share of homes within a walk</source>
      <translation>步行范围内的住宅占比</translation>
    </message>
    <message>
      <source>Sharp turn of {angle:.0f}° from {before} into {after}</source>
      <translation>从{before}急转 {angle:.0f}° 进入{after}</translation>
    </message>
    <message>
      <source>Sharp turns</source>
      <translation>急转弯</translation>
    </message>
    <message>
      <source>Sharp turns to visit</source>
      <translation>需踏勘的急转弯</translation>
    </message>
    <message>
      <source>Sharpest turn (degrees)</source>
      <translation>最大转向角（度）</translation>
    </message>
    <message>
      <source>Shortening the tours. So far: {count}, of {distance} in all</source>
      <translation>正在缩短行程。目前：{count} 趟，共 {distance}</translation>
    </message>
    <message>
      <source>Shortfall</source>
      <translation>缺口</translation>
    </message>
    <message>
      <source>Shortfalls</source>
      <translation>缺口</translation>
    </message>
    <message>
      <source>Show how far one gets from it in 15, 30 and 45 minutes, with waits.</source>
      <translation>显示从该位置出发 15、30 和 45 分钟内（含候车）的可达范围。</translation>
    </message>
    <message>
      <source>Show or hide this section</source>
      <translation>展开或收起此部分</translation>
    </message>
    <message>
      <source>Simulate</source>
      <translation>模拟</translation>
    </message>
    <message>
      <source>Simulate a day</source>
      <translation>模拟一天</translation>
    </message>
    <message>
      <source>Simulate again</source>
      <translation>重新模拟</translation>
    </message>
    <message>
      <source>Simulating the days</source>
      <translation>正在逐天模拟</translation>
    </message>
    <message>
      <source>Simulation: {route}</source>
      <translation>模拟：{route}</translation>
    </message>
    <message>
      <source>Skipped as no booking: {rows}.</source>
      <translation>因不是预约而跳过：{rows}。</translation>
    </message>
    <message>
      <source>Smallest change</source>
      <translation>最小改动</translation>
    </message>
    <message>
      <source>Snapping limit</source>
      <translation>吸附距离上限</translation>
    </message>
    <message>
      <source>Solving exactly</source>
      <translation>正在精确求解</translation>
    </message>
    <message>
      <source>Something went wrong: {cause}. The details are in View &gt; Panels &gt; Log Messages.</source>
      <translation>出现错误：{cause}。详情见“视图 &gt; 面板 &gt; 日志消息”。</translation>
    </message>
    <message>
      <source>Speed limit</source>
      <translation>限速</translation>
    </message>
    <message>
      <source>Speed with stops</source>
      <translation>运送速度</translation>
    </message>
    <message>
      <source>Speeds in the field "{field}" are assumed to be in {unit}.</source>
      <translation>假定字段“{field}”中的速度单位为{unit}。</translation>
    </message>
    <message>
      <source>Spreadsheet</source>
      <translation>电子表格</translation>
    </message>
    <message>
      <source>Standard bus</source>
      <translation>标准公交车</translation>
    </message>
    <message>
      <source>Start</source>
      <translation>起点</translation>
    </message>
    <message>
      <source>Start and end</source>
      <translation>起点和终点</translation>
    </message>
    <message>
      <source>Start of the lines</source>
      <translation>线路起点</translation>
    </message>
    <message>
      <source>Start on {street}</source>
      <translation>从{street}出发</translation>
    </message>
    <message>
      <source>Start, or the garage</source>
      <translation>起点或停车场</translation>
    </message>
    <message>
      <source>Starts back</source>
      <translation>返程发车</translation>
    </message>
    <message>
      <source>Station</source>
      <translation>补能站</translation>
    </message>
    <message>
      <source>Station passed</source>
      <translation>途经补能站</translation>
    </message>
    <message>
      <source>Station {number}</source>
      <translation>补能站 {number}</translation>
    </message>
    <message>
      <source>Stations</source>
      <translation>车站</translation>
    </message>
    <message>
      <source>Stations too far from the route: {names}.</source>
      <translation>距线路过远的补能站：{names}。</translation>
    </message>
    <message>
      <source>Stations within a walk</source>
      <translation>步行范围内的车站</translation>
    </message>
    <message>
      <source>Stations without a position: {names}.</source>
      <translation>没有位置的补能站：{names}。</translation>
    </message>
    <message>
      <source>Step limit</source>
      <translation>步数上限</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>站点</translation>
    </message>
    <message>
      <source>Stop spacing</source>
      <translation>站距</translation>
    </message>
    <message>
      <source>Stop the work.</source>
      <translation>停止当前任务。</translation>
    </message>
    <message>
      <source>Stop {number}</source>
      <translation>站点 {number}</translation>
    </message>
    <message>
      <source>Stop. Bars: on (dark) and off (pale)</source>
      <translation>车站。柱：上车（深）和下车（浅）</translation>
    </message>
    <message>
      <source>Stops</source>
      <translation>站点</translation>
    </message>
    <message>
      <source>Stops and running times</source>
      <translation>站点与运行时间</translation>
    </message>
    <message>
      <source>Stops left out, as no bus can legally get there and drive on: {count}.</source>
      <translation>因公交车无法合法到达并驶离而略去的站点：{count}。</translation>
    </message>
    <message>
      <source>Stops lie about {spacing} apart, on the kerb side. New ones need a check on site.</source>
      <translation>站距约 {spacing}，站点设在路缘一侧。新设站点需现场核查。</translation>
    </message>
    <message>
      <source>Stops, timetable and costs</source>
      <translation>站点、时刻表与成本</translation>
    </message>
    <message>
      <source>Stops: {route}</source>
      <translation>站点：{route}</translation>
    </message>
    <message>
      <source>Straight on</source>
      <translation>直行</translation>
    </message>
    <message>
      <source>Street</source>
      <translation>街道</translation>
    </message>
    <message>
      <source>Street edits</source>
      <translation>道路修改</translation>
    </message>
    <message>
      <source>Street names</source>
      <translation>街道名称</translation>
    </message>
    <message>
      <source>Streets</source>
      <translation>街道</translation>
    </message>
    <message>
      <source>Streets and turns</source>
      <translation>街道与转向</translation>
    </message>
    <message>
      <source>Streets with no homes mapped ({share:.0%}) are taken to be as crowded as the others.</source>
      <translation>未绘出住宅的街道（{share:.0%}）按其他街道的人口密度计。</translation>
    </message>
    <message>
      <source>Streets, places and stops</source>
      <translation>街道、兴趣点和站点</translation>
    </message>
    <message>
      <source>Stretches drawn twice and kept once: {count}.</source>
      <translation>重复绘制、只保留一次的路段：{count} 处。</translation>
    </message>
    <message>
      <source>Stretches to keep</source>
      <translation>要保留的路段</translation>
    </message>
    <message>
      <source>Such as Aachen, Germany</source>
      <translation>例如：北京市大兴区</translation>
    </message>
    <message>
      <source>Such as hospital or school.</source>
      <translation>例如医院或学校。</translation>
    </message>
    <message>
      <source>Summary</source>
      <translation>摘要</translation>
    </message>
    <message>
      <source>Sun</source>
      <translation>周日</translation>
    </message>
    <message>
      <source>Sweep</source>
      <translation>预算扫描</translation>
    </message>
    <message>
      <source>Tables</source>
      <translation>表格</translation>
    </message>
    <message>
      <source>Tags that could not be read close their roads: {tags}.</source>
      <translation>带有无法解析标签的道路已封闭：{tags}。</translation>
    </message>
    <message>
      <source>Take it off the map</source>
      <translation>从地图上移除</translation>
    </message>
    <message>
      <source>Taking up the new settings</source>
      <translation>正在应用新设置</translation>
    </message>
    <message>
      <source>Tank levels</source>
      <translation>余量变化</translation>
    </message>
    <message>
      <source>Tank or battery</source>
      <translation>油箱或电池</translation>
    </message>
    <message>
      <source>Tank or battery size</source>
      <translation>油箱或电池容量</translation>
    </message>
    <message>
      <source>Terminal</source>
      <translation>终点站</translation>
    </message>
    <message>
      <source>That change is undone: it would leave the roads and the figures behind. Use Edit instead.</source>
      <translation>该修改已撤销：它会使线路与道路、指标不再相符。请改用“编辑”。</translation>
    </message>
    <message>
      <source>That is {cost} a ride, by the middle estimate of riders.</source>
      <translation>按乘客量的中间估计，每人次成本为 {cost}。</translation>
    </message>
    <message>
      <source>That line is not legal on these roads.</source>
      <translation>该线路在这些道路上不合法。</translation>
    </message>
    <message>
      <source>The CRS or its zone is probably wrong. Set the CRS that the layer was made in.</source>
      <translation>坐标系或其分带可能有误。请设为制作该图层时所用的坐标系。</translation>
    </message>
    <message>
      <source>The GDAL installed here cannot read {file}. Save it as .xlsx or CSV.</source>
      <translation>本机安装的 GDAL 无法读取 {file}。请将其另存为 .xlsx 或 CSV。</translation>
    </message>
    <message>
      <source>The GTFS feed {file} lacks {name}. Download the whole feed again.</source>
      <translation>GTFS 数据 {file} 缺少 {name}。请重新下载完整数据。</translation>
    </message>
    <message>
      <source>The Python package {package} does not load ({error}).</source>
      <translation>Python 包 {package} 无法加载（{error}）。</translation>
    </message>
    <message>
      <source>The Python package {package} is not installed.</source>
      <translation>未安装 Python 包 {package}。</translation>
    </message>
    <message>
      <source>The Q-table's own route, before any search.</source>
      <translation>Q 表直接给出的线路，未经搜索优化。</translation>
    </message>
    <message>
      <source>The UTM zone of one of them is probably wrong: the places say {stated} but fit {fitting}.</source>
      <translation>其中之一的 UTM 分带可能有误：兴趣点标为 {stated}，却符合 {fitting}。</translation>
    </message>
    <message>
      <source>The area covers {area}, and a download is limited to {limit}. Choose a smaller area, or use an .osm.pbf extract.</source>
      <translation>该区域面积为 {area}，下载上限为 {limit}。请缩小区域，或使用 .osm.pbf 数据文件。</translation>
    </message>
    <message>
      <source>The budget is a run of {budget}.</source>
      <translation>预算为运行 {budget}。</translation>
    </message>
    <message>
      <source>The budget is {budget}.</source>
      <translation>预算为 {budget}。</translation>
    </message>
    <message>
      <source>The budget, in buses, is {budget}.</source>
      <translation>预算为 {budget} 辆车。</translation>
    </message>
    <message>
      <source>The bus can turn here</source>
      <translation>公交车可在此掉头</translation>
    </message>
    <message>
      <source>The bus is {length} long, {width} wide and {height} high, at {weight}.</source>
      <translation>车辆长 {length}、宽 {width}、高 {height}，重 {weight}。</translation>
    </message>
    <message>
      <source>The bus must pass here</source>
      <translation>公交车必须经过此处</translation>
    </message>
    <message>
      <source>The buses must keep the shortest headway of the periods, {headway:g} min.</source>
      <translation>车辆必须保持各时段中最短的发车间隔，即 {headway:g} 分钟。</translation>
    </message>
    <message>
      <source>The chance of taking the best turn and not a random one.</source>
      <translation>选择最优转向而非随机转向的概率。</translation>
    </message>
    <message>
      <source>The check found no problems in the roads.</source>
      <translation>检查未发现道路问题。</translation>
    </message>
    <message>
      <source>The copy goes round the roads and turns that are closed to this vehicle.</source>
      <translation>副本绕开了该车辆不能通行的道路和转向。</translation>
    </message>
    <message>
      <source>The day</source>
      <translation>当天</translation>
    </message>
    <message>
      <source>The day whose service is taken from a GTFS feed.</source>
      <translation>从 GTFS 数据中读取哪一天的服务。</translation>
    </message>
    <message>
      <source>The day's drives</source>
      <translation>当天的行驶路径</translation>
    </message>
    <message>
      <source>The defaults depend on the method.</source>
      <translation>默认值取决于所用方法。</translation>
    </message>
    <message>
      <source>The depot</source>
      <translation>场站</translation>
    </message>
    <message>
      <source>The depot is at the stop {stop}.</source>
      <translation>场站设在站点 {stop}。</translation>
    </message>
    <message>
      <source>The depot was moved {distance} onto the road.</source>
      <translation>场站已移动 {distance}至道路上。</translation>
    </message>
    <message>
      <source>The detour that passing one is worth.</source>
      <translation>经过一个站点值得绕行的距离。</translation>
    </message>
    <message>
      <source>The disk of {file} is full. Free some space or choose another.</source>
      <translation>{file} 所在的磁盘已满。请释放空间或另选磁盘。</translation>
    </message>
    <message>
      <source>The download cannot be saved in {folder} ({cause}). Free some space or use another folder.</source>
      <translation>无法将下载内容保存到 {folder}（{cause}）。请释放空间或使用其他文件夹。</translation>
    </message>
    <message>
      <source>The download from {server} failed: {cause}. Check the connection and the proxy settings, try again in a few minutes, or choose another server.</source>
      <translation>从 {server} 下载失败：{cause}。请检查网络连接和代理设置，几分钟后重试，或选择其他服务器。</translation>
    </message>
    <message>
      <source>The edit is undone.</source>
      <translation>已撤销修改。</translation>
    </message>
    <message>
      <source>The end</source>
      <translation>终点</translation>
    </message>
    <message>
      <source>The exact method takes must-visit points in any order. Free it, or choose another method.</source>
      <translation>精确方法不限定必经点的顺序。请取消固定顺序，或选择其他方法。</translation>
    </message>
    <message>
      <source>The exact method takes up to {limit:,} turns, and this budget reaches {count:,}. Lower the budget or choose another method.</source>
      <translation>精确方法最多处理 {limit:,} 个转向，而此预算涉及 {count:,} 个。请降低预算或选择其他方法。</translation>
    </message>
    <message>
      <source>The feed runs several schemes at once. To test one alternative, export it alone.</source>
      <translation>GTFS 数据同时包含多个方案。若要检验某一备选方案，请单独导出。</translation>
    </message>
    <message>
      <source>The feed's agency is {name} ({url}). Set its name and web address before you publish it.</source>
      <translation>GTFS 数据的运营机构为 {name}（{url}）。发布前请设置其名称和网址。</translation>
    </message>
    <message>
      <source>The feed's language, {language}, is a guess. Check it, or set it.</source>
      <translation>GTFS 数据的语言 {language} 是推测的。请核对或自行设置。</translation>
    </message>
    <message>
      <source>The feed's time zone, {zone}, is a guess from the route's position. Check it, or set it.</source>
      <translation>GTFS 数据的时区 {zone} 是根据线路位置推测的。请核对或自行设置。</translation>
    </message>
    <message>
      <source>The fewest buses for a mean wait of {wait:g} min: {counts}.</source>
      <translation>平均候车 {wait:g} 分钟所需的最少车辆数：{counts}。</translation>
    </message>
    <message>
      <source>The figure to chart against demand.</source>
      <translation>要随需求绘制的指标。</translation>
    </message>
    <message>
      <source>The figures are the mean of these days.</source>
      <translation>各项指标为这些天的平均值。</translation>
    </message>
    <message>
      <source>The file holds no rewards. Start from a copy of a preset.</source>
      <translation>文件中没有奖励设置。请复制一个预设方案再修改。</translation>
    </message>
    <message>
      <source>The file is too large to be a scheme.</source>
      <translation>文件过大，不是方案文件。</translation>
    </message>
    <message>
      <source>The file states no encoding; its text was read as {encoding}.</source>
      <translation>文件未声明编码，已按 {encoding} 读取。</translation>
    </message>
    <message>
      <source>The final level cannot be reached: the run ends {shortfall:.3g} {unit} short.</source>
      <translation>无法达到期末余量：行程结束时差 {shortfall:.3g} {unit}。</translation>
    </message>
    <message>
      <source>The fixed route is quicker than dial-a-ride even at {rate} requests an hour.</source>
      <translation>即使每小时只有 {rate} 个请求，固定线路也快于预约公交。</translation>
    </message>
    <message>
      <source>The fixed route overtakes dial-a-ride at about {rate} requests an hour.</source>
      <translation>每小时约 {rate} 个请求时，固定线路开始优于预约公交。</translation>
    </message>
    <message>
      <source>The folder of {file} does not exist. Create it or choose another.</source>
      <translation>{file} 所在的文件夹不存在。请创建该文件夹或另选一个。</translation>
    </message>
    <message>
      <source>The gain per trip is largest around {districts}.</source>
      <translation>{districts}一带每次出行的收益最大。</translation>
    </message>
    <message>
      <source>The gap to aim for.</source>
      <translation>目标站距。</translation>
    </message>
    <message>
      <source>The garage</source>
      <translation>停车场</translation>
    </message>
    <message>
      <source>The graph has no node {node!r}. Check its spelling.</source>
      <translation>图中没有节点 {node!r}。请检查拼写。</translation>
    </message>
    <message>
      <source>The greatest change of heading at a junction; 90 is a right angle.</source>
      <translation>在交叉口允许的最大方向变化，90 为直角。</translation>
    </message>
    <message>
      <source>The homes have no count of residents</source>
      <translation>住宅没有居民数</translation>
    </message>
    <message>
      <source>The ids are those of the field "{field}".</source>
      <translation>编号取自字段“{field}”。</translation>
    </message>
    <message>
      <source>The journey takes {time}.</source>
      <translation>单程用时 {time}。</translation>
    </message>
    <message>
      <source>The key {key} appears twice. Remove one.</source>
      <translation>键 {key} 出现了两次。请删除一个。</translation>
    </message>
    <message>
      <source>The language of the stops' names, as a code such as de or pt-BR.</source>
      <translation>站名所用语言的代码，如 zh 或 pt-BR。</translation>
    </message>
    <message>
      <source>The largest gain is from {start} to {end}: {after}, against {before} on foot.</source>
      <translation>改善最大的是从{start}到{end}：需 {after}，步行为 {before}。</translation>
    </message>
    <message>
      <source>The largest gain is from {start} to {end}: {after}, against {before} today.</source>
      <translation>改善最大的是从{start}到{end}：需 {after}，现状为 {before}。</translation>
    </message>
    <message>
      <source>The largest loss is from {start} to {end}: {after}, against {before} today.</source>
      <translation>变慢最多的是从{start}到{end}：需 {after}，现状为 {before}。</translation>
    </message>
    <message>
      <source>The layer {layer} cannot be read. Repair its data source or choose another.</source>
      <translation>无法读取图层 {layer}。请修复其数据源或另选图层。</translation>
    </message>
    <message>
      <source>The layer {layer} has unsaved edits. Save or discard them first.</source>
      <translation>图层 {layer} 有未保存的编辑。请先保存或放弃。</translation>
    </message>
    <message>
      <source>The layer {layer} has unsaved edits. Save or discard them, then export.</source>
      <translation>图层 {layer} 有未保存的编辑。请先保存或放弃，再导出。</translation>
    </message>
    <message>
      <source>The layer {layer} is not in this project. Add it, and choose it again.</source>
      <translation>图层 {layer} 不在此工程中。请添加后重新选择。</translation>
    </message>
    <message>
      <source>The layer {layer} was edited after planning (route {route}), so the plan's figures no longer hold. Only names may be changed. Undo the edit, plan again, or score the edited line.</source>
      <translation>图层 {layer} 在规划后被编辑过（线路 {route}），规划的各项指标已不再成立。只有名称可以修改。请撤销编辑、重新规划，或对编辑后的线路评分。</translation>
    </message>
    <message>
      <source>The layout is under Project &gt; Layouts.</source>
      <translation>布局位于“工程 &gt; 布局”中。</translation>
    </message>
    <message>
      <source>The learned method needs a file of weights. Train the learner, then choose that file.</source>
      <translation>学习方法需要权重文件。请先训练学习模型，再选择该文件。</translation>
    </message>
    <message>
      <source>The learner fills quarters of the free space, and no such purchases keep the limits on this run. Choose the exact method, or lower the minimum purchase.</source>
      <translation>学习模型按剩余容量的四分之一为单位补能，本次行程中没有满足限制的此类方案。请选择精确方法，或降低最小购买量。</translation>
    </message>
    <message>
      <source>The learner's purchases cost {extra_cost:,.2f} more than the exact answer ({gap:+.1%}).</source>
      <translation>学习模型的购买成本比精确解高 {extra_cost:,.2f}（{gap:+.1%}）。</translation>
    </message>
    <message>
      <source>The learner's purchases cost {extra_cost:,.2f}; the exact answer costs nothing.</source>
      <translation>学习模型的购买成本为 {extra_cost:,.2f}，精确解的成本为零。</translation>
    </message>
    <message>
      <source>The least rest after each run, out of its run time.</source>
      <translation>每趟运行后的最短休息时间，按运行时间的比例计。</translation>
    </message>
    <message>
      <source>The line</source>
      <translation>该线路</translation>
    </message>
    <message>
      <source>The lines are not split at junctions, so each crossing is assumed to be one. Mark flyovers in a bridge, tunnel or level field.</source>
      <translation>线未在交叉口处打断，因此每个相交处都视为交叉口。请用桥梁、隧道或层级字段标出立交。</translation>
    </message>
    <message>
      <source>The lines may be drawn, or come from a saved plan, a GTFS feed or the bus routes of an OSM file. Pick some by name or number, with commas between them, or score them all.</source>
      <translation>线路可以手工绘制，也可来自已保存的规划、GTFS 数据或 OSM 文件中的公交线路。可按名称或编号选取（以逗号分隔），也可全部评分。</translation>
    </message>
    <message>
      <source>The lines that run today.</source>
      <translation>现状运行的线路。</translation>
    </message>
    <message>
      <source>The logit is fitted to a count of {riders} riders a day today.</source>
      <translation>Logit 模型按现状实测的每日 {riders} 名乘客标定。</translation>
    </message>
    <message>
      <source>The longest route that you would accept.</source>
      <translation>可接受的最大线路长度。</translation>
    </message>
    <message>
      <source>The longest run time, with stops.</source>
      <translation>最长运行时间，含停站。</translation>
    </message>
    <message>
      <source>The main roads through town.</source>
      <translation>贯穿城区的主要道路。</translation>
    </message>
    <message>
      <source>The map shows few places, so trips also go to the jobs, or else to other homes.</source>
      <translation>地图上的地点很少，因此出行也前往岗位；没有岗位时则前往其他住宅。</translation>
    </message>
    <message>
      <source>The map shows no area yet. Name your town, or add a base map (Browser &gt; XYZ Tiles) and zoom to it.</source>
      <translation>地图上还没有区域。请输入城镇名称，或添加底图（浏览器 &gt; XYZ Tiles）并缩放到该城镇。</translation>
    </message>
    <message>
      <source>The mean wait that the least fleet is sought for.</source>
      <translation>按此平均候车时间求最少配车。</translation>
    </message>
    <message>
      <source>The minutes that the selected proposal saves, by home zone.</source>
      <translation>所选方案为各居住小区节省的分钟数。</translation>
    </message>
    <message>
      <source>The mode that the map shows.</source>
      <translation>地图上显示的模式。</translation>
    </message>
    <message>
      <source>The most in service at once. For a line from a feed, the most on the road.</source>
      <translation>同时投入运营的最多车辆数。对来自 GTFS 的线路，为同时在途的最多车辆数。</translation>
    </message>
    <message>
      <source>The most segments in one trial drive.</source>
      <translation>一个试行回合最多经过的路段数。</translation>
    </message>
    <message>
      <source>The most that a ride may take over its direct drive.</source>
      <translation>乘车时间最多可比直达多出的时间。</translation>
    </message>
    <message>
      <source>The most that a ride may take over its direct drive: 20 min if neither limit is given.</source>
      <translation>乘车时间最多比直达多出多少；两项限制都未给出时为 20 分钟。</translation>
    </message>
    <message>
      <source>The number in each point is the buses needed.</source>
      <translation>各点中的数字为所需配车数。</translation>
    </message>
    <message>
      <source>The number of budgets to sweep</source>
      <translation>扫描的预算个数</translation>
    </message>
    <message>
      <source>The number of buses</source>
      <translation>配车数</translation>
    </message>
    <message>
      <source>The number of must-visit points</source>
      <translation>必经点数</translation>
    </message>
    <message>
      <source>The opposite direction, route {route}, could not follow and stays as it was.</source>
      <translation>反向线路（线路 {route}）无法随之调整，保持不变。</translation>
    </message>
    <message>
      <source>The orange dots on the map show the places, moved by {shift}.</source>
      <translation>地图上的橙色圆点是移动 {shift}后的兴趣点。</translation>
    </message>
    <message>
      <source>The other points were moved up to {distance}, onto roads that the bus can reach.</source>
      <translation>其他各点最多移动了 {distance}，移到了公交车可到达的道路上。</translation>
    </message>
    <message>
      <source>The panel has no place for these settings of the plan, and leaves them out: {settings}.</source>
      <translation>面板不支持该规划的以下设置，已将其略去：{settings}。</translation>
    </message>
    <message>
      <source>The paper's method cannot keep stretches. Choose another method.</source>
      <translation>论文方法无法保留路段。请选择其他方法。</translation>
    </message>
    <message>
      <source>The paper's method cannot keep to must-visit points. Choose another method.</source>
      <translation>论文方法无法保证经过必经点。请选择其他方法。</translation>
    </message>
    <message>
      <source>The periods are longer than {limit:,} characters.</source>
      <translation>时段文本超过了 {limit:,} 个字符。</translation>
    </message>
    <message>
      <source>The places fit the CRS of the roads, {crs}. Set that as their CRS.</source>
      <translation>兴趣点符合道路的坐标系 {crs}。请将其设为兴趣点的坐标系。</translation>
    </message>
    <message>
      <source>The plan has no route {route}. Choose one of: {routes}.</source>
      <translation>方案中没有线路 {route}。请从以下线路中选择：{routes}。</translation>
    </message>
    <message>
      <source>The plan's route lies outside these roads. Use those that it was planned on.</source>
      <translation>方案的线路不在这些道路的范围内。请使用规划时所用的道路。</translation>
    </message>
    <message>
      <source>The plan's routes do not run on {date}.</source>
      <translation>规划中的线路在 {date} 不运行。</translation>
    </message>
    <message>
      <source>The point</source>
      <translation>该点</translation>
    </message>
    <message>
      <source>The point {point} lies outside its CRS, {crs}. Pick it on the map again.</source>
      <translation>点 {point} 超出其坐标系 {crs} 的范围。请在地图上重新选取。</translation>
    </message>
    <message>
      <source>The points or areas that the trips name.</source>
      <translation>出行表中所指的点或面。</translation>
    </message>
    <message>
      <source>The proxy refused the download. Check its user name and password.</source>
      <translation>代理拒绝了下载。请检查其用户名和密码。</translation>
    </message>
    <message>
      <source>The range takes odds {spread} times lower and higher. Riders include those who leave other buses. Fares, seats and trips that the line makes no quicker are left out.</source>
      <translation>区间按几率降低和提高 {spread} 倍计算。乘客包括从其他公交转移来的人。未考虑票价、座位数以及未因该线路而变快的出行。</translation>
    </message>
    <message>
      <source>The reserve was taken as {amount:g} {unit}.</source>
      <translation>安全余量取 {amount:g} {unit}。</translation>
    </message>
    <message>
      <source>The result of {command} holds no options to propose.</source>
      <translation>{command} 的结果中没有可推荐的方案。</translation>
    </message>
    <message>
      <source>The reward by length, on the first pass. Below zero, a route avoids the road.</source>
      <translation>首次驶过时按长度计的奖励。小于零时，线路会避开该类道路。</translation>
    </message>
    <message>
      <source>The road is closed because {tags} could not be read.</source>
      <translation>因无法解析 {tags}，该道路被封闭。</translation>
    </message>
    <message>
      <source>The road layer holds no turn restrictions: a turn is assumed to be allowed unless you ban it.</source>
      <translation>道路图层不含转向限制：除非您禁止，否则假定转向都允许。</translation>
    </message>
    <message>
      <source>The roads in {file} span {extent}, and the limit is {limit}. Use an extract of one city or region.</source>
      <translation>{file} 中的道路跨度为 {extent}，上限为 {limit}。请使用单个城市或地区的数据。</translation>
    </message>
    <message>
      <source>The roads in {file} spread over more than the limit of {limit}. Clip them to the area of the plan, remove stray lines, or check the coordinate system.</source>
      <translation>{file} 中道路的跨度超过 {limit}的上限。请裁剪到规划区域、删除离群的线，或检查坐标系。</translation>
    </message>
    <message>
      <source>The route cannot stop near here. Point at a street on it where riders can board.</source>
      <translation>线路无法在此附近设站。请指向线路上可供乘客上车的街道。</translation>
    </message>
    <message>
      <source>The route has no way back for riders, so its buses return empty.</source>
      <translation>这条线路没有载客的返程，车辆空驶返回。</translation>
    </message>
    <message>
      <source>The route in {file} does not end where it starts. Use one lap, or draw the way back.</source>
      <translation>{file} 中的线路没有回到起点。请只行驶一圈，或画出回程。</translation>
    </message>
    <message>
      <source>The route in {file} is in pieces. Join them into one line, in the order of driving.</source>
      <translation>{file} 中的线路分成了多段。请按行驶顺序合并为一条线。</translation>
    </message>
    <message>
      <source>The route starts and ends at the garage, so it needs no pull-out and no pull-in.</source>
      <translation>线路的起终点就是停车场，无需出场和回场行程。</translation>
    </message>
    <message>
      <source>The route stops here already.</source>
      <translation>线路已在此设站。</translation>
    </message>
    <message>
      <source>The routes can stay as they are for the new service.</source>
      <translation>采用新的运营参数无需重新规划线路。</translation>
    </message>
    <message>
      <source>The routes were planned without this point.</source>
      <translation>规划这些线路时尚未包含此点。</translation>
    </message>
    <message>
      <source>The run passes a station {count:,} times; the limit is {limit:,}. Use fewer laps or stations.</source>
      <translation>行程经过补能站 {count:,} 次，上限为 {limit:,}。请减少圈数或补能站。</translation>
    </message>
    <message>
      <source>The same requests and buses were simulated in each mode, with a longest wait of {wait:g} min. A cruising bus follows the route, is hailed along it, and turns off where it has time. From door to door, a refused request counts as that wait and then a walk all the way, or the longest ride. ± is the deviation between days.</source>
      <translation>各模式均以相同的请求和车辆进行模拟，最长候车 {wait:g} 分钟。巡游公交沿线路行驶，可沿途招手上车，时间允许时也会绕行。计算门到门时间时，被拒绝的请求按最长候车时间加全程步行（或最长乘车时间）计。± 为各天之间的标准差。</translation>
    </message>
    <message>
      <source>The same settings and seed give the same routes.</source>
      <translation>相同的设置和种子得到相同的线路。</translation>
    </message>
    <message>
      <source>The search found no reason to change the route further.</source>
      <translation>搜索未发现需要进一步改动之处。</translation>
    </message>
    <message>
      <source>The search on {server} failed: {cause}. Check the connection and the proxy settings, or download a map area instead.</source>
      <translation>在 {server} 上搜索失败：{cause}。请检查网络连接和代理设置，或改为下载地图范围。</translation>
    </message>
    <message>
      <source>The search was stopped early. With these settings, a whole one may find better routes.</source>
      <translation>搜索已提前结束。用相同的设置完成整个搜索，可能找到更好的线路。</translation>
    </message>
    <message>
      <source>The server's address is not a web address. It must start with https:// or http://.</source>
      <translation>服务器地址不是网址，必须以 https:// 或 http:// 开头。</translation>
    </message>
    <message>
      <source>The settings in this project are damaged. Choose them again.</source>
      <translation>此工程中的设置已损坏。请重新设置。</translation>
    </message>
    <message>
      <source>The share of the route on streets that today's line drives.</source>
      <translation>该线路与现状线路走同一街道的比例。</translation>
    </message>
    <message>
      <source>The shortest loop that a bus can drive from this depot is {needed}: {over} over the budget.</source>
      <translation>公交车从该场站出发可行驶的最短环线为 {needed}，超出预算 {over}。</translation>
    </message>
    <message>
      <source>The shortest route that drives the stretches to keep is {needed}: {over} over the budget.</source>
      <translation>驶过保留路段的最短线路为 {needed}，超出预算 {over}。</translation>
    </message>
    <message>
      <source>The shortest route through the must-visit points is {needed}: {over} over the budget.</source>
      <translation>经过各必经点的最短线路为 {needed}，超出预算 {over}。</translation>
    </message>
    <message>
      <source>The shortest way from the depot to the terminal is {needed}: {over} over the budget.</source>
      <translation>从场站到终点站的最短路径为 {needed}，超出预算 {over}。</translation>
    </message>
    <message>
      <source>The side of the road that traffic keeps to.</source>
      <translation>车辆靠道路哪一侧行驶。</translation>
    </message>
    <message>
      <source>The solver reached its limit of {seconds:g} s, so a better plan may exist.</source>
      <translation>求解器已达到 {seconds:g} 秒的时限，可能存在更好的方案。</translation>
    </message>
    <message>
      <source>The start</source>
      <translation>起点</translation>
    </message>
    <message>
      <source>The start and the end come to the same spot on the road. Move one of them.</source>
      <translation>起点和终点落在道路的同一位置。请移动其中一个。</translation>
    </message>
    <message>
      <source>The sweep leaves out the budget {budget}, as no route is that short.</source>
      <translation>预算 {budget} 过小，没有这么短的线路，已从预算扫描中略去。</translation>
    </message>
    <message>
      <source>The system ended the work, most likely for lack of memory. Close other programs, or choose a smaller area.</source>
      <translation>系统终止了计算，很可能是因为内存不足。请关闭其他程序，或选择较小的区域。</translation>
    </message>
    <message>
      <source>The tags close every road in this file to buses.</source>
      <translation>按标签，此文件中所有道路都禁止公交通行。</translation>
    </message>
    <message>
      <source>The tank was taken to be full at the start.</source>
      <translation>假定出发时为满箱。</translation>
    </message>
    <message>
      <source>The tank would run dry before the first station in {file}, "{after}": it takes {use:.1f} {unit} to get there, {missing:.3g} more than the start level. Start fuller or add a station.</source>
      <translation>到达 {file} 中的首个补能站“{after}”之前燃料就会耗尽：需要 {use:.1f} {unit}，比初始余量多 {missing:.3g}。请增加初始余量或添加补能站。</translation>
    </message>
    <message>
      <source>The tank would run dry between "{before}" and "{after}": that takes {use:.1f} {unit}, {missing:.3g} more than a full tank. Add a station to {file}, or check the tank and its use.</source>
      <translation>燃料将在“{before}”与“{after}”之间耗尽：需要 {use:.1f} {unit}，比满箱多 {missing:.3g}。请在 {file} 中添加补能站，或检查容量和消耗量。</translation>
    </message>
    <message>
      <source>The tank would run dry, because a purchase of {amount:g} {unit} does not fit into it where one is needed. Lower the minimum purchase.</source>
      <translation>燃料将耗尽，因为在需要补能处装不下 {amount:g} {unit} 的购买量。请降低最小购买量。</translation>
    </message>
    <message>
      <source>The terminal</source>
      <translation>终点站</translation>
    </message>
    <message>
      <source>The text in {file} cannot be decoded. Set the encoding, such as UTF-8 or GBK.</source>
      <translation>无法解码 {file} 中的文本。请设置编码，如 UTF-8 或 GBK。</translation>
    </message>
    <message>
      <source>The time at each stop.</source>
      <translation>每站停靠的时间。</translation>
    </message>
    <message>
      <source>The time between buses.</source>
      <translation>前后两班车的间隔时间。</translation>
    </message>
    <message>
      <source>The trips of each bus</source>
      <translation>各车辆的班次</translation>
    </message>
    <message>
      <source>The unit of bare numbers.</source>
      <translation>不带单位的数值所用的单位。</translation>
    </message>
    <message>
      <source>The upright line is where the fixed route wins</source>
      <translation>竖线处固定线路开始占优</translation>
    </message>
    <message>
      <source>The vehicle is over this road's size or weight limit.</source>
      <translation>车辆超出该道路的尺寸或重量限制。</translation>
    </message>
    <message>
      <source>The way back as a legal route of its own, for quicker return trips.</source>
      <translation>将反方向作为一条独立的合法线路，使回程更快。</translation>
    </message>
    <message>
      <source>The way back is taken to be as long and as slow. Its streets have not been planned.</source>
      <translation>假定返程的里程和用时与去程相同，其行经街道尚未规划。</translation>
    </message>
    <message>
      <source>The weight of an edge</source>
      <translation>边的权重</translation>
    </message>
    <message>
      <source>The weight within a walk adds up the weights of those places: their own, or else their category's. An area with a count, such as a census tract, adds the part of it that lies within the walk.</source>
      <translation>步行范围内的权重是这些兴趣点的权重之和：取其自身权重，否则取其类别权重。带有数量的区域（如人口普查区）只计入位于步行范围内的部分。</translation>
    </message>
    <message>
      <source>The weights of those places added up.</source>
      <translation>这些地点的权重之和。</translation>
    </message>
    <message>
      <source>The window {text} must end after it starts, and within 24 hours.</source>
      <translation>时段 {text} 的结束须晚于开始，且不超过 24 小时。</translation>
    </message>
    <message>
      <source>The workplaces have no count of jobs</source>
      <translation>工作地没有岗位数</translation>
    </message>
    <message>
      <source>The zone prefix of the eastings differs from the CRS; the eastings were followed.</source>
      <translation>东坐标的带号与坐标系不一致，已以东坐标为准。</translation>
    </message>
    <message>
      <source>There</source>
      <translation>去程</translation>
    </message>
    <message>
      <source>There are {count} must-visit points and separate stretches to keep; the limit is {limit}. Join some stretches, or leave some out.</source>
      <translation>必经点和互不相连的保留路段共 {count} 个，上限为 {limit}。请连接或去掉一些路段。</translation>
    </message>
    <message>
      <source>There is already a scheme called {name}. Choose another name.</source>
      <translation>已有名为 {name} 的方案。请换一个名称。</translation>
    </message>
    <message>
      <source>There is no field "{field}", so these places are weighted by category.</source>
      <translation>没有字段“{field}”，因此这些兴趣点按类别加权。</translation>
    </message>
    <message>
      <source>There is no option "{wanted}" to propose. Give a route's number or its scheme: {known}.</source>
      <translation>没有名为“{wanted}”的方案。请填写线路编号或其奖励方案：{known}。</translation>
    </message>
    <message>
      <source>There is no route from {start} to {end}.</source>
      <translation>没有从 {start} 到 {end} 的路径。</translation>
    </message>
    <message>
      <source>There is no route {route}.</source>
      <translation>没有线路 {route}。</translation>
    </message>
    <message>
      <source>There is no route. Draw one, or undo the deletion.</source>
      <translation>没有线路。请绘制一条，或撤销删除。</translation>
    </message>
    <message>
      <source>There is no scheme or scheme file called {name}. The presets are {presets}.</source>
      <translation>没有名为 {name} 的方案或方案文件。预设方案有 {presets}。</translation>
    </message>
    <message>
      <source>These Python packages are missing: {packages}. {remedy}</source>
      <translation>缺少以下 Python 包：{packages}。{remedy}</translation>
    </message>
    <message>
      <source>These are the figures of a timetable as it stands, and not of a change to it.</source>
      <translation>这些指标针对现有时刻表本身，而非对它的调整。</translation>
    </message>
    <message>
      <source>These bookings can be combined in too many ways for this method. Choose the default method.</source>
      <translation>这些预约的组合方式对此方法而言过多。请选择默认方法。</translation>
    </message>
    <message>
      <source>These periods leave no bus running. Write them like this: {example}</source>
      <translation>按这些时段没有任何班次。请这样填写：{example}</translation>
    </message>
    <message>
      <source>These roads do not show which side traffic keeps to. It decides the kerb side, and which turns cross oncoming traffic.</source>
      <translation>从这些道路看不出车辆靠哪一侧行驶。它决定路缘在哪一侧，以及哪些转向要穿越对向车流。</translation>
    </message>
    <message>
      <source>These routes have too many stops for one table. Choose some, or write an .xlsx file.</source>
      <translation>这些线路的车站太多，一张表放不下。请选择部分线路，或写成 .xlsx 文件。</translation>
    </message>
    <message>
      <source>These routes of the plan run: {routes}.</source>
      <translation>运行规划中的这些线路：{routes}。</translation>
    </message>
    <message>
      <source>These settings are needed but were not stored: {names}.</source>
      <translation>缺少以下必需的设置：{names}。</translation>
    </message>
    <message>
      <source>These settings have format version {version!r}. Update Cruise Planner to read them.</source>
      <translation>这些设置的格式版本为 {version!r}。请更新 Cruise Planner 后再读取。</translation>
    </message>
    <message>
      <source>These stored settings are unknown here: {names}. They may be of another kind of job, or of a later release. Update Cruise Planner, or remove them.</source>
      <translation>无法识别以下已保存的设置：{names}。它们可能属于另一类任务或更新的版本。请更新 Cruise Planner，或删除这些设置。</translation>
    </message>
    <message>
      <source>They are those of its first scheme. To run others, give their numbers.</source>
      <translation>它们属于第一个奖励方案。若要运行其他线路，请给出其编号。</translation>
    </message>
    <message>
      <source>They look like degrees. Set the CRS to EPSG:4326.</source>
      <translation>坐标看起来是经纬度。请将坐标系设为 EPSG:4326。</translation>
    </message>
    <message>
      <source>They look like metres or feet. Set the CRS that the layer was made in.</source>
      <translation>坐标看起来以米或英尺为单位。请设为制作该图层时所用的坐标系。</translation>
    </message>
    <message>
      <source>They seem to be of different areas. Choose places in the area of the roads.</source>
      <translation>两者似乎属于不同区域。请选择道路所在区域的兴趣点。</translation>
    </message>
    <message>
      <source>This QGIS has Python packages that Cruise Planner cannot use: {packages}. {remedy}</source>
      <translation>此 QGIS 中有 Cruise Planner 无法使用的 Python 包：{packages}。{remedy}</translation>
    </message>
    <message>
      <source>This area was downloaded on {day}.</source>
      <translation>该区域下载于 {day}。</translation>
    </message>
    <message>
      <source>This export needs longitude and latitude, but the roads are on a local grid. Plan on roads whose CRS is tied to the earth.</source>
      <translation>此导出需要经纬度，但道路使用的是地方独立坐标。请使用具有大地坐标系的道路进行规划。</translation>
    </message>
    <message>
      <source>This is no simulation of a route as this plan has it. Simulate the plan again.</source>
      <translation>这不是对本方案现有线路的模拟。请重新模拟该方案。</translation>
    </message>
    <message>
      <source>This line is a record of what runs. Choose Route &gt; Duplicate, and edit the copy.</source>
      <translation>此线路是现状的记录。请选择“线路 &gt; 复制”，再编辑副本。</translation>
    </message>
    <message>
      <source>This line is a record of what runs. Copy it, and edit the copy.</source>
      <translation>此线路是现状记录。请先复制，再编辑副本。</translation>
    </message>
    <message>
      <source>This method cannot keep time windows or a longest tour. Choose the default method.</source>
      <translation>此方法无法满足时间窗或最长行程限制。请选择默认方法。</translation>
    </message>
    <message>
      <source>This method cannot plan drop-offs, times to arrive or a limit on the number of tours. Choose the default method.</source>
      <translation>此方法无法处理下车点、到达时间或行程数上限。请选择默认方法。</translation>
    </message>
    <message>
      <source>This method knows no longest ride, so riders were moved to other tours to keep it.</source>
      <translation>此方法不考虑最长乘车时间，因此已将部分乘客调到其他行程以满足该限制。</translation>
    </message>
    <message>
      <source>This method takes up to {limit} bookings, not {count}. Choose the default method.</source>
      <translation>此方法最多处理 {limit} 个预约，而现有 {count} 个。请选择默认方法。</translation>
    </message>
    <message>
      <source>This needs QGIS's Processing plugin. Tick it in Plugins &gt; Manage and Install Plugins.</source>
      <translation>此功能需要 QGIS 的 Processing 插件。请在“插件 &gt; 管理并安装插件”中勾选它。</translation>
    </message>
    <message>
      <source>This needs the Python package {package}. Download it into your QGIS profile?</source>
      <translation>此操作需要 Python 包 {package}。是否将其下载到 QGIS 用户配置中？</translation>
    </message>
    <message>
      <source>This plan holds no bus lines.</source>
      <translation>该规划中没有公交线路。</translation>
    </message>
    <message>
      <source>This plan holds no route to export.</source>
      <translation>本规划中没有可导出的线路。</translation>
    </message>
    <message>
      <source>This plan holds no tank levels. Choose a refuelling plan.</source>
      <translation>本规划不含余量数据。请选择补能规划。</translation>
    </message>
    <message>
      <source>This plan holds no travel times to compare with today's.</source>
      <translation>此规划不含可与现状比较的出行时间。</translation>
    </message>
    <message>
      <source>This plan read its roads from a layer. Check that its filter and selection still hold.</source>
      <translation>该规划的道路读取自图层。请确认图层的筛选条件和所选要素未变。</translation>
    </message>
    <message>
      <source>This result holds no other levels of demand to chart.</source>
      <translation>此结果不含其他需求水平，无法绘图。</translation>
    </message>
    <message>
      <source>This road</source>
      <translation>此道路</translation>
    </message>
    <message>
      <source>This route</source>
      <translation>本线路</translation>
    </message>
    <message>
      <source>This route has no learning curve.</source>
      <translation>本线路没有学习曲线。</translation>
    </message>
    <message>
      <source>This scheme has format version {version!r}. Update Cruise Planner to read it.</source>
      <translation>此方案的格式版本为 {version!r}。请更新 Cruise Planner 后再读取。</translation>
    </message>
    <message>
      <source>This setting needs a new plan.</source>
      <translation>更改此设置需要重新规划。</translation>
    </message>
    <message>
      <source>This spot is too far from any way. Click nearer to the streets.</source>
      <translation>该位置离道路太远。请在靠近街道处点击。</translation>
    </message>
    <message>
      <source>This stretch is locked. Unlock it to change it.</source>
      <translation>此路段已锁定。解锁后才能修改。</translation>
    </message>
    <message>
      <source>Thorough</source>
      <translation>深入</translation>
    </message>
    <message>
      <source>Through a junction without turning.</source>
      <translation>不转弯通过交叉口。</translation>
    </message>
    <message>
      <source>Thu</source>
      <translation>周四</translation>
    </message>
    <message>
      <source>Tick at least one route.</source>
      <translation>请至少勾选一条线路。</translation>
    </message>
    <message>
      <source>Tick at least one scheme.</source>
      <translation>请至少勾选一个方案。</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Time at each call</source>
      <translation>每次停靠时间</translation>
    </message>
    <message>
      <source>Time of day</source>
      <translation>时段</translation>
    </message>
    <message>
      <source>Time window field</source>
      <translation>时间窗字段</translation>
    </message>
    <message>
      <source>Time windows were read from "{field}"; a lone time allows {minutes} min of delay.</source>
      <translation>时间窗读取自“{field}”；只给一个时刻时允许延误 {minutes} 分钟。</translation>
    </message>
    <message>
      <source>Time windows were read from: {fields}.</source>
      <translation>时间窗读取自：{fields}。</translation>
    </message>
    <message>
      <source>Time zone</source>
      <translation>时区</translation>
    </message>
    <message>
      <source>Times</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Times are rounded down to the minute, and 24:10 is ten past midnight.</source>
      <translation>时刻向下取整到分钟，24:10 即次日 0 点 10 分。</translation>
    </message>
    <message>
      <source>Times are rounded down to the minute, and 24:10 is ten past midnight. A bus does not leave a timing point early; the other stops are in the folded columns. Hours include layover, and leave out trips to and from the garage. A year has 365 days and no holidays.</source>
      <translation>时刻向下取整到分钟，24:10 即次日 0 点 10 分。车辆不得提前驶离时间控制点；其余站点在折叠的列中。运营小时含停站休整，不含进出场。全年按 365 天计，不考虑节假日。</translation>
    </message>
    <message>
      <source>Times between key places</source>
      <translation>重点地点之间的时间</translation>
    </message>
    <message>
      <source>Times from</source>
      <translation>时间来源</translation>
    </message>
    <message>
      <source>Times the length of the streets that are driven again.</source>
      <translation>乘以再次驶过的街道长度。</translation>
    </message>
    <message>
      <source>Times to arrive were read from: {fields}.</source>
      <translation>到达时间读取自：{fields}。</translation>
    </message>
    <message>
      <source>Timetable</source>
      <translation>时刻表</translation>
    </message>
    <message>
      <source>Timing point</source>
      <translation>时间控制点</translation>
    </message>
    <message>
      <source>Timing today's trips</source>
      <translation>正在计算现状出行时间</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>Title of the report</source>
      <translation>报告标题</translation>
    </message>
    <message>
      <source>To</source>
      <translation>终点</translation>
    </message>
    <message>
      <source>To a stop, from one, between two, or the whole way.</source>
      <translation>到车站、离开车站、两站之间或全程的步行。</translation>
    </message>
    <message>
      <source>To ban a turn, zoom in and right-click its junction</source>
      <translation>要禁止转向，请放大地图并右键点击交叉口</translation>
    </message>
    <message>
      <source>To check on site</source>
      <translation>需现场核查</translation>
    </message>
    <message>
      <source>To drive to and back from.</source>
      <translation>计算往返这些线路的路径。</translation>
    </message>
    <message>
      <source>To the kerb side: right where traffic keeps right.</source>
      <translation>转向路缘一侧：靠右行驶时即右转。</translation>
    </message>
    <message>
      <source>Today</source>
      <translation>现状</translation>
    </message>
    <message>
      <source>Today's buses an hour within a walk of each home zone.</source>
      <translation>现状各居住小区步行范围内每小时的公交班次。</translation>
    </message>
    <message>
      <source>Today's buses help {trips:,.0f} trips a day here, so {riders:,.0f} riders cannot be matched. Give today's lines or the existing service, and count only their riders within the area.</source>
      <translation>现有公交在此每天使 {trips:,.0f} 次出行受益，无法对应 {riders:,.0f} 名乘客。请提供现状线路或现有公交，并只统计其在区域内的乘客。</translation>
    </message>
    <message>
      <source>Today's line</source>
      <translation>现状线路</translation>
    </message>
    <message>
      <source>Today's lines</source>
      <translation>现状线路</translation>
    </message>
    <message>
      <source>Today's {count} lines</source>
      <translation>{count} 条现状线路</translation>
    </message>
    <message>
      <source>Too far, or no price</source>
      <translation>过远或没有价格</translation>
    </message>
    <message>
      <source>Too little of this line is legal for this vehicle to copy it.</source>
      <translation>此线路中该车辆可合法通行的部分太少，无法复制。</translation>
    </message>
    <message>
      <source>Tour {number}</source>
      <translation>行程 {number}</translation>
    </message>
    <message>
      <source>Tours</source>
      <translation>行程</translation>
    </message>
    <message>
      <source>Town</source>
      <translation>城市底图</translation>
    </message>
    <message>
      <source>Town or district</source>
      <translation>城镇或区县</translation>
    </message>
    <message>
      <source>Traffic keeps left</source>
      <translation>车辆靠左行驶</translation>
    </message>
    <message>
      <source>Traffic keeps right</source>
      <translation>车辆靠右行驶</translation>
    </message>
    <message>
      <source>Trained weights, for the learned method</source>
      <translation>训练好的权重（用于学习方法）</translation>
    </message>
    <message>
      <source>Training</source>
      <translation>正在训练</translation>
    </message>
    <message>
      <source>Travel times</source>
      <translation>出行时间</translation>
    </message>
    <message>
      <source>Trial drives between two comparisons of the Q-table.</source>
      <translation>两次比较 Q 表之间的试行回合数。</translation>
    </message>
    <message>
      <source>Trip</source>
      <translation>班次</translation>
    </message>
    <message>
      <source>Trips</source>
      <translation>出行</translation>
    </message>
    <message>
      <source>Trips are estimated: from homes to the places and any jobs, the nearer the more, and back.</source>
      <translation>出行为估算值：从住宅到各地点及岗位（如有），越近越多，并含返程。</translation>
    </message>
    <message>
      <source>Trips are from the table: {kept:,.0f} of its {trips:,.0f} a day lie within the area of the roads.</source>
      <translation>出行取自表格：每天 {trips:,.0f} 次中有 {kept:,.0f} 次在道路范围内。</translation>
    </message>
    <message>
      <source>Trips are modelled from homes and places, and not surveyed.</source>
      <translation>出行量由住宅和兴趣点推算，并非来自调查。</translation>
    </message>
    <message>
      <source>Trips by all modes that get at least a minute quicker, each once. Only some would ride.</source>
      <translation>各种方式中至少快一分钟的出行，每次只计一次。其中只有一部分会乘车。</translation>
    </message>
    <message>
      <source>Trips field</source>
      <translation>出行量字段</translation>
    </message>
    <message>
      <source>Trips helped a day</source>
      <translation>每日受益出行</translation>
    </message>
    <message>
      <source>Trips helped per 10,000</source>
      <translation>每万次中的受益出行</translation>
    </message>
    <message>
      <source>Try the sample town</source>
      <translation>试用示例城镇</translation>
    </message>
    <message>
      <source>Trying other demands and fleets</source>
      <translation>正在尝试其他需求水平和车队规模</translation>
    </message>
    <message>
      <source>Tue</source>
      <translation>周二</translation>
    </message>
    <message>
      <source>Turn</source>
      <translation>转向</translation>
    </message>
    <message>
      <source>Turn by turn</source>
      <translation>逐段转向</translation>
    </message>
    <message>
      <source>Turn delay factor</source>
      <translation>转弯延误系数</translation>
    </message>
    <message>
      <source>Turn left</source>
      <translation>左转</translation>
    </message>
    <message>
      <source>Turn restriction {relation} was skipped: {reason}.</source>
      <translation>已跳过转向限制 {relation}：{reason}。</translation>
    </message>
    <message>
      <source>Turn right</source>
      <translation>右转</translation>
    </message>
    <message>
      <source>Turn too sharp</source>
      <translation>转弯过急</translation>
    </message>
    <message>
      <source>Turns</source>
      <translation>转向</translation>
    </message>
    <message>
      <source>Turns more sharply than this vehicle can.</source>
      <translation>转弯角度超出该车的能力。</translation>
    </message>
    <message>
      <source>Turns round where there is no place to turn.</source>
      <translation>在没有掉头场地处掉头。</translation>
    </message>
    <message>
      <source>Two clock times, such as 14:00-16:00.</source>
      <translation>两个时刻，例如 14:00-16:00。</translation>
    </message>
    <message>
      <source>Two clock times, such as 14:00-16:00. Without them, all the service hours.</source>
      <translation>两个时刻，例如 14:00-16:00。不填则为全部运营时间。</translation>
    </message>
    <message>
      <source>Two schemes are called {name}. Rename or remove one.</source>
      <translation>有两个方案都叫 {name}。请重命名或移除其中一个。</translation>
    </message>
    <message>
      <source>Two-way</source>
      <translation>双向</translation>
    </message>
    <message>
      <source>Type the name of a town or district.</source>
      <translation>请输入城镇或区县的名称。</translation>
    </message>
    <message>
      <source>U-turn</source>
      <translation>掉头</translation>
    </message>
    <message>
      <source>U-turn into {street}</source>
      <translation>掉头进入{street}</translation>
    </message>
    <message>
      <source>U-turns</source>
      <translation>掉头</translation>
    </message>
    <message>
      <source>Under one rider a departure or, without a head count, under 20 of 10,000 trips helped.</source>
      <translation>每班不足一名乘客；没有人口数时，每 10,000 次出行中受益的不足 20 次。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Undo the edit of {street}</source>
      <translation>撤销对{street}的修改</translation>
    </message>
    <message>
      <source>Undo this edit</source>
      <translation>撤销此修改</translation>
    </message>
    <message>
      <source>Unit of every amount and price</source>
      <translation>所有数量和价格的计量单位</translation>
    </message>
    <message>
      <source>Unit of the speed field</source>
      <translation>限速字段的单位</translation>
    </message>
    <message>
      <source>Unit of the width field</source>
      <translation>宽度字段的单位</translation>
    </message>
    <message>
      <source>Units in which figures are shown</source>
      <translation>指标的显示单位</translation>
    </message>
    <message>
      <source>Unknown code</source>
      <translation>未知代码</translation>
    </message>
    <message>
      <source>Unknown code "{code}" in the field "{field}".</source>
      <translation>字段“{field}”中的未知代码“{code}”。</translation>
    </message>
    <message>
      <source>Unknown key {key}. Did you mean {nearest}?</source>
      <translation>未知的键 {key}。是否应为 {nearest}？</translation>
    </message>
    <message>
      <source>Unknown: please choose</source>
      <translation>未知：请选择</translation>
    </message>
    <message>
      <source>Unlock all stretches</source>
      <translation>解锁所有路段</translation>
    </message>
    <message>
      <source>Until the same bus sets out again, with its layover.</source>
      <translation>同一辆车再次发车所需的时间，含停站休整。</translation>
    </message>
    <message>
      <source>Up to {high} of these trips a day might be made on it.</source>
      <translation>其中每天至多可能有 {high} 人次乘坐。</translation>
    </message>
    <message>
      <source>Update the figures</source>
      <translation>更新指标</translation>
    </message>
    <message>
      <source>Updates of the weights</source>
      <translation>权重更新次数</translation>
    </message>
    <message>
      <source>Upgrading in place can break QGIS, so install a second one with conda: {command}</source>
      <translation>就地升级可能损坏 QGIS，请用 conda 另装一个：{command}</translation>
    </message>
    <message>
      <source>Upper bound on the score</source>
      <translation>得分上界</translation>
    </message>
    <message>
      <source>Use only what is selected in the layer when you plan.</source>
      <translation>规划时只使用图层中选中的要素。</translation>
    </message>
    <message>
      <source>Use per km</source>
      <translation>每公里消耗量</translation>
    </message>
    <message>
      <source>Used so far ({unit})</source>
      <translation>累计消耗（{unit}）</translation>
    </message>
    <message>
      <source>Uses a road that is closed to buses.</source>
      <translation>使用了禁止公交通行的道路。</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>Vehicle</source>
      <translation>车型</translation>
    </message>
    <message>
      <source>Vehicle height</source>
      <translation>车高</translation>
    </message>
    <message>
      <source>Vehicle length</source>
      <translation>车长</translation>
    </message>
    <message>
      <source>Vehicle weight</source>
      <translation>车重</translation>
    </message>
    <message>
      <source>Vehicle width</source>
      <translation>车宽</translation>
    </message>
    <message>
      <source>Virtual stops</source>
      <translation>虚拟站点</translation>
    </message>
    <message>
      <source>Visit them in this order</source>
      <translation>按此顺序经过</translation>
    </message>
    <message>
      <source>Visit this point earlier</source>
      <translation>提前经过此点</translation>
    </message>
    <message>
      <source>Wait</source>
      <translation>候车</translation>
    </message>
    <message>
      <source>Wait after the earliest time</source>
      <translation>最早时间之后的等候</translation>
    </message>
    <message>
      <source>Wait, 90th percentile</source>
      <translation>候车（第 90 百分位）</translation>
    </message>
    <message>
      <source>Waiting to try the server again</source>
      <translation>正在等待重试服务器</translation>
    </message>
    <message>
      <source>Waits where it is</source>
      <translation>原地等待</translation>
    </message>
    <message>
      <source>Walk to a stop</source>
      <translation>步行到站距离</translation>
    </message>
    <message>
      <source>Walk, both ends</source>
      <translation>步行（两端合计）</translation>
    </message>
    <message>
      <source>Walking or waiting</source>
      <translation>步行或候车中</translation>
    </message>
    <message>
      <source>Walking speed</source>
      <translation>步行速度</translation>
    </message>
    <message>
      <source>Wanted wait</source>
      <translation>目标候车时间</translation>
    </message>
    <message>
      <source>Water</source>
      <translation>水域</translation>
    </message>
    <message>
      <source>Way back (min)</source>
      <translation>返程（分钟）</translation>
    </message>
    <message>
      <source>Way {way} is taken as closed, because this is not understood: {tags}</source>
      <translation>路径 {way} 视为封闭，因为无法理解：{tags}</translation>
    </message>
    <message>
      <source>Wed</source>
      <translation>周三</translation>
    </message>
    <message>
      <source>Weekend</source>
      <translation>周末</translation>
    </message>
    <message>
      <source>Weigh places by category; otherwise each counts as 1</source>
      <translation>按类别为兴趣点加权；否则每个计为 1</translation>
    </message>
    <message>
      <source>Weight</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>Weight field</source>
      <translation>权重字段</translation>
    </message>
    <message>
      <source>Weight field of the places</source>
      <translation>兴趣点权重字段</translation>
    </message>
    <message>
      <source>Weight of places</source>
      <translation>兴趣点权重</translation>
    </message>
    <message>
      <source>Weight of trips</source>
      <translation>出行的权重</translation>
    </message>
    <message>
      <source>Weight within a walk</source>
      <translation>步行范围内权重</translation>
    </message>
    <message>
      <source>Weights were read from "{field}".</source>
      <translation>权重读取自“{field}”。</translation>
    </message>
    <message>
      <source>What does a larger budget buy?</source>
      <translation>增加预算能换来什么？</translation>
    </message>
    <message>
      <source>What each segment earns under the selected scheme.</source>
      <translation>所选方案下每个路段获得的奖励。</translation>
    </message>
    <message>
      <source>What each value of the field {field} means. Unknown ones come first.</source>
      <translation>字段 {field} 各取值的含义。未知取值排在最前。</translation>
    </message>
    <message>
      <source>What is proposed</source>
      <translation>方案内容</translation>
    </message>
    <message>
      <source>What is uncertain</source>
      <translation>不确定因素</translation>
    </message>
    <message>
      <source>What it costs</source>
      <translation>所需成本</translation>
    </message>
    <message>
      <source>What learning expects from each segment onwards.</source>
      <translation>学习所得的从各路段继续行驶的期望回报。</translation>
    </message>
    <message>
      <source>What one place is worth, against an ordinary shop's 1. A category that is not listed is worth 1.</source>
      <translation>一个兴趣点的价值，以普通商店为 1。未列出的类别为 1。</translation>
    </message>
    <message>
      <source>What runs</source>
      <translation>线路概况</translation>
    </message>
    <message>
      <source>What to list for this route.</source>
      <translation>选择为此线路列出的内容。</translation>
    </message>
    <message>
      <source>Where do these positions come from? Web maps of mainland China lie a few blocks off.</source>
      <translation>这些坐标来自哪里？中国大陆的网络地图有几个街区的偏移。</translation>
    </message>
    <message>
      <source>Where people live is estimated from the map, and not taken from a census.</source>
      <translation>居住分布由地图估算，并非来自人口普查。</translation>
    </message>
    <message>
      <source>Where the bus is as good as the other way, {share} are assumed to take it. No count backs this.</source>
      <translation>假定公交与其他方式一样好时，有 {share} 的人乘坐公交。此假定没有实测数据支持。</translation>
    </message>
    <message>
      <source>Who gains</source>
      <translation>谁受益</translation>
    </message>
    <message>
      <source>Who travels</source>
      <translation>出行者</translation>
    </message>
    <message>
      <source>Width</source>
      <translation>宽度</translation>
    </message>
    <message>
      <source>Widths in the field "{field}" are assumed to be in {unit}.</source>
      <translation>假定字段“{field}”中的宽度单位为{unit}。</translation>
    </message>
    <message>
      <source>With no existing service given, today is on foot.</source>
      <translation>未给出现有公交服务，现状按步行计。</translation>
    </message>
    <message>
      <source>With no head count, their figures are per {trips:,} trips.</source>
      <translation>没有人口数，出行指标按每 {trips:,} 次出行计。</translation>
    </message>
    <message>
      <source>With no head count, trip figures are per 10,000 trips. Add homes or trips to get riders.</source>
      <translation>没有人口数时，出行指标按每 10,000 次出行计。添加住宅或出行数据即可得到乘客数。</translation>
    </message>
    <message>
      <source>With no id field, the points are numbered from 1 in their order.</source>
      <translation>没有编号字段，各点按顺序从 1 开始编号。</translation>
    </message>
    <message>
      <source>With no passengers field, each booking counts as one passenger.</source>
      <translation>没有乘客数字段，每个预约按一人计。</translation>
    </message>
    <message>
      <source>With no trips field, each row counts as one trip.</source>
      <translation>没有出行量字段，每行计为一次出行。</translation>
    </message>
    <message>
      <source>With nothing to avoid it is {needed}.</source>
      <translation>若不设避让则为 {needed}。</translation>
    </message>
    <message>
      <source>With these routes: {routes}.</source>
      <translation>加入这些线路：{routes}。</translation>
    </message>
    <message>
      <source>With {file} there are more than the limit of {limit:,} places. Use fewer.</source>
      <translation>加上 {file} 后兴趣点超过 {limit:,} 个的上限。请减少数量。</translation>
    </message>
    <message>
      <source>Within a walk of the stops</source>
      <translation>站点步行范围</translation>
    </message>
    <message>
      <source>Within a walk of {walk} from a stop, each once. Reach is not a ridership forecast.</source>
      <translation>距站点步行 {walk} 以内，每个只计一次。覆盖量不是客流预测。</translation>
    </message>
    <message>
      <source>Within a walk of {walk} from a stop. The notes say whether they were counted or estimated.</source>
      <translation>距站点步行 {walk} 以内。说明中注明了是统计值还是估算值。</translation>
    </message>
    <message>
      <source>Within the scheme's widest buffer, each once.</source>
      <translation>位于方案最宽缓冲区内，每个只计一次。</translation>
    </message>
    <message>
      <source>Without it, every road is a local one.</source>
      <translation>没有此字段时，所有道路都视为支路。</translation>
    </message>
    <message>
      <source>Without it, every road is two-way.</source>
      <translation>没有此字段时，所有道路都视为双向。</translation>
    </message>
    <message>
      <source>Without them it is {needed}.</source>
      <translation>不保留这些路段则为 {needed}。</translation>
    </message>
    <message>
      <source>Working out the rewards</source>
      <translation>正在计算奖励</translation>
    </message>
    <message>
      <source>Working out the trips</source>
      <translation>正在计算出行指标</translation>
    </message>
    <message>
      <source>Working out travel times</source>
      <translation>正在计算出行时间</translation>
    </message>
    <message>
      <source>Writes a saved plan as a report, a spreadsheet, a GTFS feed, GPX or a map, without planning again. Paths and pickups give GPX, and a refuelling plan gives its chart.</source>
      <translation>将已保存的规划导出为报告、电子表格、GTFS 数据、GPX 或地图，无需重新规划。路径和接送规划可导出 GPX，补能规划可导出其图表。</translation>
    </message>
    <message>
      <source>Writes the minutes from each point to every other, on foot and by the timetable, with waits and transfers. Each is the median over the departures in a window of time.</source>
      <translation>按步行和时刻表写出每个点到其他各点的分钟数，含候车和换乘。每个值是一个时段内各出发时刻的中位数。</translation>
    </message>
    <message>
      <source>Wrong way</source>
      <translation>逆行</translation>
    </message>
    <message>
      <source>Your rate. The two rates add up.</source>
      <translation>您的单价。两项单价相加。</translation>
    </message>
    <message>
      <source>Zone number field</source>
      <translation>小区编号字段</translation>
    </message>
    <message>
      <source>Zones</source>
      <translation>交通小区</translation>
    </message>
    <message>
      <source>Zones need a table of the trips between them. Add one.</source>
      <translation>交通小区需要小区间的出行表。请添加。</translation>
    </message>
    <message>
      <source>Zones were matched by "{field}".</source>
      <translation>小区按“{field}”匹配。</translation>
    </message>
    <message>
      <source>a block of data is incomplete</source>
      <translation>有数据块不完整</translation>
    </message>
    <message>
      <source>a loop</source>
      <translation>环线</translation>
    </message>
    <message>
      <source>a node lies outside the range of longitude and latitude</source>
      <translation>有节点超出经纬度范围</translation>
    </message>
    <message>
      <source>a secure connection could not be made</source>
      <translation>无法建立安全连接</translation>
    </message>
    <message>
      <source>a tenth of the size</source>
      <translation>容量的十分之一</translation>
    </message>
    <message>
      <source>a usual weekday</source>
      <translation>普通工作日</translation>
    </message>
    <message>
      <source>after a street</source>
      <translation>以街道命名</translation>
    </message>
    <message>
      <source>all</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>an element has no id</source>
      <translation>有元素缺少 id</translation>
    </message>
    <message>
      <source>an element is incomplete: {error}</source>
      <translation>有元素不完整：{error}</translation>
    </message>
    <message>
      <source>an even share of the weight</source>
      <translation>按车重均分</translation>
    </message>
    <message>
      <source>an unnamed road</source>
      <translation>无名道路</translation>
    </message>
    <message>
      <source>as in the plan</source>
      <translation>同方案</translation>
    </message>
    <message>
      <source>as saved with this plan</source>
      <translation>随此规划保存的版本</translation>
    </message>
    <message>
      <source>as the roads show</source>
      <translation>按道路数据判断</translation>
    </message>
    <message>
      <source>automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>best</source>
      <translation>最佳</translation>
    </message>
    <message>
      <source>bus access</source>
      <translation>公交通行</translation>
    </message>
    <message>
      <source>bus,booking,pickup,drop-off,tour,on demand,dial-a-ride,VRP</source>
      <translation>公交,预约,接客,下车,行程,需求响应,电召公交,VRP</translation>
    </message>
    <message>
      <source>bus,export,GTFS,report,spreadsheet,GPX</source>
      <translation>公交,导出,GTFS,报告,电子表格,GPX</translation>
    </message>
    <message>
      <source>bus,fuel,charging,station,price,tank</source>
      <translation>公交,加油,充电,补能站,价格,油箱</translation>
    </message>
    <message>
      <source>bus,line,score,GTFS,match,illegal</source>
      <translation>公交,线路,评分,GTFS,匹配,违规</translation>
    </message>
    <message>
      <source>bus,path,shortest,diversion,garage,Dijkstra</source>
      <translation>公交,路径,最短,绕行,停车场,Dijkstra</translation>
    </message>
    <message>
      <source>bus,road,network,topology,one-way</source>
      <translation>公交,道路,路网,拓扑,单行</translation>
    </message>
    <message>
      <source>bus,route,loop,transit,cruise,Q-learning</source>
      <translation>公交,线路,环线,公共交通,巡游,Q 学习</translation>
    </message>
    <message>
      <source>bus,simulation,on demand,dial-a-ride,DRT,wait,fleet</source>
      <translation>公交,模拟,仿真,按需响应,预约公交,DRT,候车,配车</translation>
    </message>
    <message>
      <source>bus,travel time,matrix,accessibility,GTFS,RAPTOR</source>
      <translation>公交,出行时间,矩阵,可达性,GTFS,RAPTOR</translation>
    </message>
    <message>
      <source>by road class</source>
      <translation>按道路等级</translation>
    </message>
    <message>
      <source>by the vehicle's length</source>
      <translation>按车长确定</translation>
    </message>
    <message>
      <source>cruising</source>
      <translation>巡游</translation>
    </message>
    <message>
      <source>datum</source>
      <translation>坐标基准</translation>
    </message>
    <message>
      <source>demand</source>
      <translation>demand</translation>
    </message>
    <message>
      <source>dial-a-ride</source>
      <translation>预约公交</translation>
    </message>
    <message>
      <source>downloading through a SOCKS proxy</source>
      <translation>通过 SOCKS 代理下载</translation>
    </message>
    <message>
      <source>en</source>
      <translation>zh-Hans</translation>
    </message>
    <message>
      <source>every</source>
      <translation>每</translation>
    </message>
    <message>
      <source>every day</source>
      <translation>每天</translation>
    </message>
    <message>
      <source>exact</source>
      <translation>精确</translation>
    </message>
    <message>
      <source>fast main roads first</source>
      <translation>优先走快速干道</translation>
    </message>
    <message>
      <source>feature {number}</source>
      <translation>第 {number} 个要素</translation>
    </message>
    <message>
      <source>feet</source>
      <translation>英尺</translation>
    </message>
    <message>
      <source>fleet of {buses}</source>
      <translation>{buses} 辆车</translation>
    </message>
    <message>
      <source>ft</source>
      <translation>英尺</translation>
    </message>
    <message>
      <source>full</source>
      <translation>加满</translation>
    </message>
    <message>
      <source>guessed</source>
      <translation>自动推测</translation>
    </message>
    <message>
      <source>h</source>
      <translation>小时</translation>
    </message>
    <message>
      <source>is before the start</source>
      <translation>早于开始日期</translation>
    </message>
    <message>
      <source>is below {minimum:g}. Correct it or leave it empty.</source>
      <translation>小于 {minimum:g}。请更正或留空。</translation>
    </message>
    <message>
      <source>is blank, so the order is not known</source>
      <translation>为空，无法确定顺序</translation>
    </message>
    <message>
      <source>is not a date such as 20260131</source>
      <translation>不是 20260131 这样的日期</translation>
    </message>
    <message>
      <source>is not a number</source>
      <translation>不是数字</translation>
    </message>
    <message>
      <source>is not a number. Correct it or leave it empty.</source>
      <translation>不是数字。请更正或留空。</translation>
    </message>
    <message>
      <source>is not a time between buses</source>
      <translation>不是有效的发车间隔</translation>
    </message>
    <message>
      <source>is not a time such as 25:10:00</source>
      <translation>不是 25:10:00 这样的时间</translation>
    </message>
    <message>
      <source>is not in degrees</source>
      <translation>不是以度为单位</translation>
    </message>
    <message>
      <source>is not in stops.txt</source>
      <translation>不在 stops.txt 中</translation>
    </message>
    <message>
      <source>it answered with HTTP status {status}</source>
      <translation>返回了 HTTP 状态 {status}</translation>
    </message>
    <message>
      <source>it declares XML entities, which OpenStreetMap files never do</source>
      <translation>它声明了 XML 实体，而 OpenStreetMap 文件不会如此</translation>
    </message>
    <message>
      <source>it did not answer in time</source>
      <translation>未及时响应</translation>
    </message>
    <message>
      <source>it does not say what is banned</source>
      <translation>未说明禁止的内容</translation>
    </message>
    <message>
      <source>it ends too early</source>
      <translation>文件过早结束</translation>
    </message>
    <message>
      <source>it has had too many requests from this computer (HTTP status 429)</source>
      <translation>本机向它发出的请求过多（HTTP 状态 429）</translation>
    </message>
    <message>
      <source>it has no layer</source>
      <translation>其中没有图层</translation>
    </message>
    <message>
      <source>it has no list of elements</source>
      <translation>没有元素列表</translation>
    </message>
    <message>
      <source>it has too many members</source>
      <translation>成员过多</translation>
    </message>
    <message>
      <source>it is busy or out of order (HTTP status {status})</source>
      <translation>服务器繁忙或故障（HTTP 状态 {status}）</translation>
    </message>
    <message>
      <source>it lacks a from, via or to member</source>
      <translation>缺少 from、via 或 to 成员</translation>
    </message>
    <message>
      <source>it leads from a way back onto the same way</source>
      <translation>它从一条路径又转回同一条路径</translation>
    </message>
    <message>
      <source>it starts with {name} instead of osm</source>
      <translation>它以 {name} 而不是 osm 开头</translation>
    </message>
    <message>
      <source>its compression is not zlib, LZMA or LZ4</source>
      <translation>其压缩方式不是 zlib、LZMA 或 LZ4</translation>
    </message>
    <message>
      <source>its kind, {kind}, is unknown</source>
      <translation>其类型 {kind} 未知</translation>
    </message>
    <message>
      <source>its members do not meet</source>
      <translation>成员互不相接</translation>
    </message>
    <message>
      <source>its reply was cut off</source>
      <translation>响应被截断</translation>
    </message>
    <message>
      <source>its reply was cut off or was not OpenStreetMap data</source>
      <translation>响应被截断或不是 OpenStreetMap 数据</translation>
    </message>
    <message>
      <source>its reply was empty</source>
      <translation>响应为空</translation>
    </message>
    <message>
      <source>its reply was not a list of places</source>
      <translation>响应不是地点列表</translation>
    </message>
    <message>
      <source>its via ways do not form one line</source>
      <translation>其 via 路径未连成一条线</translation>
    </message>
    <message>
      <source>its {suffix} file is missing</source>
      <translation>缺少 {suffix} 文件</translation>
    </message>
    <message>
      <source>km</source>
      <translation>公里</translation>
    </message>
    <message>
      <source>km/h</source>
      <translation>公里/小时</translation>
    </message>
    <message>
      <source>km²</source>
      <translation>平方公里</translation>
    </message>
    <message>
      <source>lanes</source>
      <translation>车道数</translation>
    </message>
    <message>
      <source>layer of the file</source>
      <translation>文件中的图层</translation>
    </message>
    <message>
      <source>learned</source>
      <translation>学习</translation>
    </message>
    <message>
      <source>level</source>
      <translation>层级</translation>
    </message>
    <message>
      <source>line {number}</source>
      <translation>第 {number} 行</translation>
    </message>
    <message>
      <source>m</source>
      <translation>米</translation>
    </message>
    <message>
      <source>main roads that pass many places</source>
      <translation>途经兴趣点多的干道</translation>
    </message>
    <message>
      <source>may mean {small:g} or {large:.0f}. Write it without a thousands mark, or add a 0.</source>
      <translation>可能表示 {small:g} 或 {large:.0f}。请去掉千位分隔符，或补一个 0。</translation>
    </message>
    <message>
      <source>metres</source>
      <translation>米</translation>
    </message>
    <message>
      <source>mi</source>
      <translation>英里</translation>
    </message>
    <message>
      <source>min</source>
      <translation>分钟</translation>
    </message>
    <message>
      <source>model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>mph</source>
      <translation>英里/小时</translation>
    </message>
    <message>
      <source>no</source>
      <translation>否</translation>
    </message>
    <message>
      <source>no buses</source>
      <translation>停运</translation>
    </message>
    <message>
      <source>none</source>
      <translation>无</translation>
    </message>
    <message>
      <source>not counted</source>
      <translation>未实测</translation>
    </message>
    <message>
      <source>not stated</source>
      <translation>未指定</translation>
    </message>
    <message>
      <source>on the nearest road</source>
      <translation>位于最近的道路上</translation>
    </message>
    <message>
      <source>one hospital</source>
      <translation>1 家医院</translation>
    </message>
    <message>
      <source>one job</source>
      <translation>1 个就业岗位</translation>
    </message>
    <message>
      <source>one new stop</source>
      <translation>1 个新设站点</translation>
    </message>
    <message>
      <source>one of its ways is not in the file</source>
      <translation>其中一条路径不在文件中</translation>
    </message>
    <message>
      <source>one place</source>
      <translation>1 个兴趣点</translation>
    </message>
    <message>
      <source>one rail or bus station</source>
      <translation>1 座火车站或汽车站</translation>
    </message>
    <message>
      <source>one school</source>
      <translation>1 所学校</translation>
    </message>
    <message>
      <source>one sharp turn</source>
      <translation>1 处急转弯</translation>
    </message>
    <message>
      <source>one-way</source>
      <translation>单行</translation>
    </message>
    <message>
      <source>only these names or numbers</source>
      <translation>仅限这些名称或编号</translation>
    </message>
    <message>
      <source>paper</source>
      <translation>论文</translation>
    </message>
    <message>
      <source>per km</source>
      <translation>每公里</translation>
    </message>
    <message>
      <source>per mi</source>
      <translation>每英里</translation>
    </message>
    <message>
      <source>places.band_values must not rise with distance.</source>
      <translation>places.band_values 不能随距离增大。</translation>
    </message>
    <message>
      <source>places.bands_m and places.band_values need the same number of entries, 1 to {most}.</source>
      <translation>places.bands_m 和 places.band_values 的项数必须相同，且为 1 至 {most} 项。</translation>
    </message>
    <message>
      <source>places.bands_m must go from the nearest band to the furthest.</source>
      <translation>places.bands_m 必须由近到远排列。</translation>
    </message>
    <message>
      <source>published: carrying passengers</source>
      <translation>论文方案：载客</translation>
    </message>
    <message>
      <source>published: following demand</source>
      <translation>论文方案：跟随需求</translation>
    </message>
    <message>
      <source>published: picking up</source>
      <translation>论文方案：接客</translation>
    </message>
    <message>
      <source>road class</source>
      <translation>道路等级</translation>
    </message>
    <message>
      <source>road name</source>
      <translation>道路名称</translation>
    </message>
    <message>
      <source>rows went missing</source>
      <translation>部分行丢失</translation>
    </message>
    <message>
      <source>s</source>
      <translation>秒</translation>
    </message>
    <message>
      <source>scored lines</source>
      <translation>评估的线路</translation>
    </message>
    <message>
      <source>share of 1</source>
      <translation>比例，0 至 1</translation>
    </message>
    <message>
      <source>speed limit</source>
      <translation>限速</translation>
    </message>
    <message>
      <source>sq mi</source>
      <translation>平方英里</translation>
    </message>
    <message>
      <source>standard</source>
      <translation>标准公交车</translation>
    </message>
    <message>
      <source>t</source>
      <translation>吨</translation>
    </message>
    <message>
      <source>text encoding</source>
      <translation>文本编码</translation>
    </message>
    <message>
      <source>the address of the server or the proxy is not valid</source>
      <translation>服务器或代理的地址无效</translation>
    </message>
    <message>
      <source>the chosen proposal's first, or else the first</source>
      <translation>已选定方案的第一条线路，未选定时为第一条</translation>
    </message>
    <message>
      <source>the chosen proposal's, or else all</source>
      <translation>已选定方案的线路，未选定时为全部</translation>
    </message>
    <message>
      <source>the chosen stop</source>
      <translation>所选站点</translation>
    </message>
    <message>
      <source>the connection failed</source>
      <translation>连接失败</translation>
    </message>
    <message>
      <source>the fixed route</source>
      <translation>固定线路</translation>
    </message>
    <message>
      <source>the learning environments</source>
      <translation>强化学习环境</translation>
    </message>
    <message>
      <source>the method pyvrp</source>
      <translation>pyvrp 方法</translation>
    </message>
    <message>
      <source>the method's own</source>
      <translation>该方法自身的值</translation>
    </message>
    <message>
      <source>the most important places</source>
      <translation>覆盖最重要的兴趣点</translation>
    </message>
    <message>
      <source>the most places, in any shape</source>
      <translation>覆盖最多兴趣点，不限线形</translation>
    </message>
    <message>
      <source>the most travel time saved</source>
      <translation>节省的出行时间最多</translation>
    </message>
    <message>
      <source>the one that saves most time</source>
      <translation>节省时间最多的方案</translation>
    </message>
    <message>
      <source>the proxy cannot be reached or refused the request</source>
      <translation>无法连接代理或代理拒绝了请求</translation>
    </message>
    <message>
      <source>the refuelling learner</source>
      <translation>补能学习模型</translation>
    </message>
    <message>
      <source>the same all week</source>
      <translation>全周相同</translation>
    </message>
    <message>
      <source>the server that wrote it reported an error</source>
      <translation>生成它的服务器报告了错误</translation>
    </message>
    <message>
      <source>then every {headway:g} min until</source>
      <translation>此后每 {headway:g} 分钟一班，直至</translation>
    </message>
    <message>
      <source>those of its chosen proposal, or else of its first scheme</source>
      <translation>已选定方案的线路，未选定时为第一个奖励方案的线路</translation>
    </message>
    <message>
      <source>timetable</source>
      <translation>时刻表</translation>
    </message>
    <message>
      <source>today</source>
      <translation>今天</translation>
    </message>
    <message>
      <source>under 1%</source>
      <translation>不足 1%</translation>
    </message>
    <message>
      <source>unnamed road</source>
      <translation>无名道路</translation>
    </message>
    <message>
      <source>up to {count}</source>
      <translation>至多 {count}</translation>
    </message>
    <message>
      <source>usual or from a feed</source>
      <translation>常用值或取自 GTFS</translation>
    </message>
    <message>
      <source>width</source>
      <translation>宽度</translation>
    </message>
    <message>
      <source>yes</source>
      <translation>是</translation>
    </message>
    <message>
      <source>{bounds} is not an area. Give west, south, east and north in degrees, in that order.</source>
      <translation>{bounds} 不是一个区域。请依次给出西、南、东、北边界，以度为单位。</translation>
    </message>
    <message>
      <source>{count:,.0f} in all were read as a matrix, with the origins in its rows.</source>
      <translation>按矩阵读取（行为起点），共 {count:,.0f}。</translation>
    </message>
    <message>
      <source>{count:,.0f} in all were read from "{field}".</source>
      <translation>从“{field}”读取，共 {count:,.0f}。</translation>
    </message>
    <message>
      <source>{count} hospitals</source>
      <translation>{count} 家医院</translation>
    </message>
    <message>
      <source>{count} jobs</source>
      <translation>{count} 个就业岗位</translation>
    </message>
    <message>
      <source>{count} new stops</source>
      <translation>{count} 个新设站点</translation>
    </message>
    <message>
      <source>{count} places</source>
      <translation>{count} 个兴趣点</translation>
    </message>
    <message>
      <source>{count} rail or bus stations</source>
      <translation>{count} 座火车站或汽车站</translation>
    </message>
    <message>
      <source>{count} routes</source>
      <translation>{count} 条线路</translation>
    </message>
    <message>
      <source>{count} routes via {streets}</source>
      <translation>经{streets}的 {count} 条线路</translation>
    </message>
    <message>
      <source>{count} schools</source>
      <translation>{count} 所学校</translation>
    </message>
    <message>
      <source>{count} sharp turns</source>
      <translation>{count} 处急转弯</translation>
    </message>
    <message>
      <source>{day}'s service lasts until {end}, but the next day's begins at {start}. Shorten one.</source>
      <translation>{day}的运营持续到次日 {end}，而次日的运营从 {start} 开始。请缩短其中之一。</translation>
    </message>
    <message>
      <source>{default} if unset</source>
      <translation>未设置时：{default}</translation>
    </message>
    <message>
      <source>{excess} past the budget of {budget}.</source>
      <translation>比 {budget} 的预算超出 {excess}。</translation>
    </message>
    <message>
      <source>{fault} That is at {spot}. Redraw it there, or check its direction.</source>
      <translation>{fault}位置：{spot}。请在该处重画，或检查其方向。</translation>
    </message>
    <message>
      <source>{figure}, high</source>
      <translation>{figure}，高值</translation>
    </message>
    <message>
      <source>{figure}, low</source>
      <translation>{figure}，低值</translation>
    </message>
    <message>
      <source>{file} already exists. Choose another name, or ask to overwrite it.</source>
      <translation>{file} 已存在。请换一个名称，或选择覆盖。</translation>
    </message>
    <message>
      <source>{file} and the roads do not overlap. Choose lines of the same area, and check their coordinate system and that latitude and longitude are not swapped.</source>
      <translation>{file} 与道路不重叠。请选择同一区域的线路，检查其坐标系，并确认经纬度没有写反。</translation>
    </message>
    <message>
      <source>{file} and the roads do not overlap: its places lie around {x:.8g}, {y:.8g}. {cause}</source>
      <translation>{file} 与道路不重叠：其兴趣点位于 {x:.8g}, {y:.8g} 附近。{cause}</translation>
    </message>
    <message>
      <source>{file} and the roads do not overlap: only one of them is on a local grid. Save both in the same coordinate system.</source>
      <translation>{file} 与道路不重叠：只有其中之一使用地方独立坐标。请将两者保存为同一坐标系。</translation>
    </message>
    <message>
      <source>{file} and the roads do not overlap: the table has no coordinate system (CRS), and {x:.10g}, {y:.10g} on line {line} is not in degrees. Set the CRS of the places.</source>
      <translation>{file} 与道路不重叠：表格没有坐标系，且第 {line} 行的 {x:.10g}, {y:.10g} 不是经纬度。请设置兴趣点的坐标系。</translation>
    </message>
    <message>
      <source>{file} cannot be made from the result of {command}. Leave it out.</source>
      <translation>无法由 {command} 的结果生成 {file}。请将其去掉。</translation>
    </message>
    <message>
      <source>{file} cannot be opened ({cause}). Check its name and folder.</source>
      <translation>无法打开 {file}（{cause}）。请检查文件名和文件夹。</translation>
    </message>
    <message>
      <source>{file} cannot be read ({cause}). Close other programs that use it, or copy it.</source>
      <translation>无法读取 {file}（{cause}）。请关闭正在使用它的其他程序，或复制一份。</translation>
    </message>
    <message>
      <source>{file} cannot be unzipped ({cause}). Download it again, or unzip it yourself.</source>
      <translation>无法解压 {file}（{cause}）。请重新下载，或自行解压。</translation>
    </message>
    <message>
      <source>{file} does not exist. Check the path.</source>
      <translation>{file} 不存在。请检查路径。</translation>
    </message>
    <message>
      <source>{file} does not overlap the area of its CRS, {crs}: its coordinates lie near {x:.8g}, {y:.8g}. {cause}</source>
      <translation>{file} 不在其坐标系 {crs} 的适用范围内：坐标位于 {x:.8g}, {y:.8g} 附近。{cause}</translation>
    </message>
    <message>
      <source>{file} does not say where its trips start and end. Add the zones, or the columns from_lon, from_lat, to_lon and to_lat.</source>
      <translation>{file} 未说明出行的起点和终点。请添加交通小区，或添加 from_lon、from_lat、to_lon 和 to_lat 列。</translation>
    </message>
    <message>
      <source>{file} gives longitudes and latitudes in mainland China, where web maps are shifted by a few blocks. Set the datum: GCJ-02 if they come from Amap or Tencent, BD-09 if from Baidu, or WGS 84 if from GPS or OpenStreetMap.</source>
      <translation>{file} 的经纬度位于中国大陆，当地网络地图有几个街区的偏移。请设置坐标基准：来自高德或腾讯选 GCJ-02，来自百度选 BD-09，来自 GPS 或 OpenStreetMap 选 WGS 84。</translation>
    </message>
    <message>
      <source>{file} gives prices in several units: {units}. Convert them to one.</source>
      <translation>{file} 的价格使用了多种单位：{units}。请统一单位。</translation>
    </message>
    <message>
      <source>{file} gives the positions of its trips and names no zones. Leave the zones out.</source>
      <translation>{file} 给出了出行的位置，未指明小区。请去掉交通小区。</translation>
    </message>
    <message>
      <source>{file} has "{field}" but not the other coordinate of the drop-offs. Add it as "{lacking}", or remove "{field}".</source>
      <translation>{file} 有“{field}”，但缺少下车点的另一个坐标。请添加“{lacking}”，或删除“{field}”。</translation>
    </message>
    <message>
      <source>{file} has a timetable from {first} to {last}. Choose a date between them.</source>
      <translation>{file} 的时刻表从 {first} 到 {last}。请选择其间的日期。</translation>
    </message>
    <message>
      <source>{file} has drop-offs, which the decision process does not know. Remove their columns.</source>
      <translation>{file} 含有下车点，而决策过程不支持下车点。请删除这些列。</translation>
    </message>
    <message>
      <source>{file} has format version {version}. Train the learner again.</source>
      <translation>{file} 的格式版本为 {version}。请重新训练学习模型。</translation>
    </message>
    <message>
      <source>{file} has format version {version}. Update Cruise Planner to use it.</source>
      <translation>{file} 的格式版本为 {version}。请更新 Cruise Planner 后再使用。</translation>
    </message>
    <message>
      <source>{file} has layers of its own that would be lost: {layers}. Choose another file.</source>
      <translation>{file} 中有会因此丢失的图层：{layers}。请选择其他文件。</translation>
    </message>
    <message>
      <source>{file} has more than the limit of {limit:,} rows. Keep only those that you need.</source>
      <translation>{file} 超过 {limit:,} 行的上限。请只保留需要的行。</translation>
    </message>
    <message>
      <source>{file} has more than the limit of {limit:,} zones. Keep only those of the area.</source>
      <translation>{file} 超过了 {limit:,} 个小区的上限。请只保留本区域的小区。</translation>
    </message>
    <message>
      <source>{file} has neither the columns origin and destination nor, as a matrix would, the zones of {zones} in its first row. Rename its columns.</source>
      <translation>{file} 既没有 origin 和 destination 列，第一行也不是 {zones} 中的小区（矩阵）。请重命名其列。</translation>
    </message>
    <message>
      <source>{file} has no calendar, so all its trips count as one day's.</source>
      <translation>{file} 没有日历，因此全部班次都计为同一天。</translation>
    </message>
    <message>
      <source>{file} has no coordinate system (CRS), so it does not overlap the other layers. A .prj file may be missing. Set its CRS, such as EPSG:4326, or "local" for a site grid in metres.</source>
      <translation>{file} 没有坐标系，因此与其他图层不重叠。可能缺少 .prj 文件。请设置其坐标系，如 EPSG:4326；以米为单位的地方独立坐标请设为“local”。</translation>
    </message>
    <message>
      <source>{file} has no field "{field}". Choose one of: {fields}.</source>
      <translation>{file} 没有字段“{field}”。请从中选择：{fields}。</translation>
    </message>
    <message>
      <source>{file} has no field called "passengers". Choose the passengers field from: {fields}; or say that there is none, for one passenger each.</source>
      <translation>{file} 没有名为“passengers”的字段。请从以下字段中选择乘客数字段：{fields}；或指明没有该字段，每个预约按一人计。</translation>
    </message>
    <message>
      <source>{file} has no layer "{layer}". Choose one of: {layers}.</source>
      <translation>{file} 没有图层“{layer}”。请从中选择：{layers}。</translation>
    </message>
    <message>
      <source>{file} has no line called "{name}". Choose one of: {names}.</source>
      <translation>{file} 中没有名为“{name}”的线路。请从中选择：{names}。</translation>
    </message>
    <message>
      <source>{file} has no row with a use above 0. Choose another file.</source>
      <translation>{file} 中没有消耗量大于 0 的行。请选择其他文件。</translation>
    </message>
    <message>
      <source>{file} has no sheet "{sheet}". Choose one of: {sheets}.</source>
      <translation>{file} 没有工作表“{sheet}”。请从中选择：{sheets}。</translation>
    </message>
    <message>
      <source>{file} has no such route. Its routes are: {routes}.</source>
      <translation>{file} 中没有这条线路。其中的线路有：{routes}。</translation>
    </message>
    <message>
      <source>{file} has nobody in the area of the roads. Choose another file or field.</source>
      <translation>{file} 在道路范围内的人数为 0。请选择其他文件或字段。</translation>
    </message>
    <message>
      <source>{file} has several layers. Name one of: {layers}.</source>
      <translation>{file} 有多个图层。请指定其中之一：{layers}。</translation>
    </message>
    <message>
      <source>{file} has several sheets that fit. Name one of them as the layer: {sheets}.</source>
      <translation>{file} 有多个符合条件的工作表。请将其中之一指定为图层：{sheets}。</translation>
    </message>
    <message>
      <source>{file} has {count:,} features; the limit is {limit:,}. Clip it to the area of the plan.</source>
      <translation>{file} 有 {count:,} 个要素，上限为 {limit:,}。请将其裁剪到规划区域。</translation>
    </message>
    <message>
      <source>{file} holds more than the limit of {limit:,} bookings. Split it by area or by time.</source>
      <translation>{file} 的预约超过 {limit:,} 个的上限。请按区域或时间拆分。</translation>
    </message>
    <message>
      <source>{file} holds more than the limit of {limit:g} GB unpacked. Use an extract of a smaller area, or of fewer rows.</source>
      <translation>{file} 解压后超过 {limit:g} GB 的上限。请改用范围更小或行数更少的数据。</translation>
    </message>
    <message>
      <source>{file} holds more than {limit:,} places. Use an extract of a smaller area.</source>
      <translation>{file} 的兴趣点超过 {limit:,} 个。请使用较小区域的数据。</translation>
    </message>
    <message>
      <source>{file} holds more than {limit:,} roads. Use an extract of a smaller area.</source>
      <translation>{file} 的道路超过 {limit:,} 条。请使用较小区域的数据。</translation>
    </message>
    <message>
      <source>{file} holds no booking with a position. Choose another file.</source>
      <translation>{file} 中没有带位置的预约。请选择其他文件。</translation>
    </message>
    <message>
      <source>{file} holds no bus line. Choose a line layer, a GTFS feed, or an OSM file with bus routes.</source>
      <translation>{file} 中没有公交线路。请选择线图层、GTFS 数据或含公交线路的 OSM 文件。</translation>
    </message>
    <message>
      <source>{file} holds no geometry. Choose a map layer.</source>
      <translation>{file} 不含几何。请选择地图图层。</translation>
    </message>
    <message>
      <source>{file} holds no line to drive. Choose a plan or a line layer.</source>
      <translation>{file} 中没有可行驶的线。请选择规划文件或线图层。</translation>
    </message>
    <message>
      <source>{file} holds no lines. Choose a layer of road centre lines.</source>
      <translation>{file} 中没有线。请选择道路中心线图层。</translation>
    </message>
    <message>
      <source>{file} holds no plan. Choose a file that Cruise Planner wrote.</source>
      <translation>{file} 中没有规划。请选择由 Cruise Planner 生成的文件。</translation>
    </message>
    <message>
      <source>{file} holds no point with a position. Choose another file.</source>
      <translation>{file} 中没有带位置的点。请选择其他文件。</translation>
    </message>
    <message>
      <source>{file} holds no roads that a bus could drive. Use an extract of an area with streets.</source>
      <translation>{file} 中没有公交车可行驶的道路。请使用有街道区域的数据。</translation>
    </message>
    <message>
      <source>{file} holds no routes. Choose a plan.</source>
      <translation>{file} 中没有线路。请选择规划文件。</translation>
    </message>
    <message>
      <source>{file} holds no trips. Choose another file or field.</source>
      <translation>{file} 中没有出行。请选择其他文件或字段。</translation>
    </message>
    <message>
      <source>{file} holds several GTFS feeds. Unzip it and choose the folder of one.</source>
      <translation>{file} 含有多份 GTFS 数据。请解压后选择其中一份的文件夹。</translation>
    </message>
    <message>
      <source>{file} holds these routes: {ids}. Give the id of one.</source>
      <translation>{file} 含有这些线路：{ids}。请给出其中一条的 ID。</translation>
    </message>
    <message>
      <source>{file} holds {count:,} lines here; the limit is {limit:,}. Pick some by name or number.</source>
      <translation>{file} 在此区域有 {count:,} 条线路，上限为 {limit:,}。请按名称或编号选取一部分。</translation>
    </message>
    <message>
      <source>{file} is a folder or a device. Give the name of a file.</source>
      <translation>{file} 是文件夹或设备。请给出文件名。</translation>
    </message>
    <message>
      <source>{file} is a matrix whose first column does not name each zone once. Correct it.</source>
      <translation>{file} 是矩阵，但第一列中的小区有重复。请更正。</translation>
    </message>
    <message>
      <source>{file} is a matrix, which has no trips field. Clear that setting.</source>
      <translation>{file} 是矩阵，没有出行量字段。请清除该设置。</translation>
    </message>
    <message>
      <source>{file} is also an input. Choose another name for the output.</source>
      <translation>{file} 同时也是输入文件。请为输出换一个名称。</translation>
    </message>
    <message>
      <source>{file} is an early Overture release, with its rules inside the field "road". Download the segments of a current release.</source>
      <translation>{file} 是 Overture 的早期版本，其规则位于字段“road”内。请下载当前版本的路段。</translation>
    </message>
    <message>
      <source>{file} is cut off, damaged or not OpenStreetMap data ({cause}). Download it again.</source>
      <translation>{file} 被截断、已损坏或不是 OpenStreetMap 数据（{cause}）。请重新下载。</translation>
    </message>
    <message>
      <source>{file} is damaged or holds no weights for refuelling. Train the learner again.</source>
      <translation>{file} 已损坏或不含补能模型权重。请重新训练学习模型。</translation>
    </message>
    <message>
      <source>{file} is damaged or no GeoPackage, so its layers cannot be kept. Choose another file.</source>
      <translation>{file} 已损坏或不是 GeoPackage，无法保留其图层。请选择其他文件。</translation>
    </message>
    <message>
      <source>{file} is damaged, cut off or not a map layer ({cause}). Copy or export it again.</source>
      <translation>{file} 已损坏、被截断或不是地图图层（{cause}）。请重新复制或导出。</translation>
    </message>
    <message>
      <source>{file} is damaged, cut off or not a table. Save it again as CSV or as .xlsx.</source>
      <translation>{file} 已损坏、被截断或不是表格。请重新保存为 CSV 或 .xlsx。</translation>
    </message>
    <message>
      <source>{file} is empty. Choose another file.</source>
      <translation>{file} 是空文件。请选择其他文件。</translation>
    </message>
    <message>
      <source>{file} is incomplete, because the server gave up ({cause}). Download a smaller area.</source>
      <translation>{file} 不完整，因为服务器中途放弃（{cause}）。请下载较小的区域。</translation>
    </message>
    <message>
      <source>{file} is loaded as the layer {layer}. Remove its layers or choose another name.</source>
      <translation>{file} 已作为图层 {layer} 加载。请移除其图层或换一个名称。</translation>
    </message>
    <message>
      <source>{file} is no table with the columns use and price. For stations on a map, give a route.</source>
      <translation>{file} 不是含 use 和 price 两列的表格。若补能站在地图上，请提供线路。</translation>
    </message>
    <message>
      <source>{file} is not as GTFS asks: a table whose first line names {columns}. Export the feed again.</source>
      <translation>{file} 不符合 GTFS 要求：表的首行应包含 {columns}。请重新导出数据。</translation>
    </message>
    <message>
      <source>{file} is open in QGIS or another program. Close it or choose another name.</source>
      <translation>{file} 已在 QGIS 或其他程序中打开。请将其关闭或换一个名称。</translation>
    </message>
    <message>
      <source>{file} is read by its own tags, so the settings for a line layer (fields, codes, units, CRS and splitting) do not apply. Clear the setting "{value}", or choose a line layer.</source>
      <translation>{file} 按其自身标签读取，线图层的设置（字段、代码、单位、坐标系和打断）不适用。请清除设置“{value}”，或选择线图层。</translation>
    </message>
    <message>
      <source>{file} is read-only. Make it writable or choose another name.</source>
      <translation>{file} 为只读。请将其设为可写或换一个名称。</translation>
    </message>
    <message>
      <source>{file} is undirected, so its one-way edges have no direction. Use a directed graph.</source>
      <translation>{file} 是无向图，单行边没有方向。请使用有向图。</translation>
    </message>
    <message>
      <source>{file} lists roads but not the positions of their nodes. Export it again with the nodes.</source>
      <translation>{file} 列出了道路，但没有其节点的位置。请连同节点重新导出。</translation>
    </message>
    <message>
      <source>{file} makes more than the limit of {limit:,} calls at stops. Use one city's feed.</source>
      <translation>{file} 的停站次数超过 {limit:,} 的上限。请使用单个城市的数据。</translation>
    </message>
    <message>
      <source>{file} names zones that {zones} lacks or gives no position: {names} ({count} in all). Add them, remove their trips, or choose another field of the zones.</source>
      <translation>{file} 中的小区在 {zones} 中不存在或没有位置：{names}（共 {count} 个）。请添加这些小区、删除其出行，或选择小区的其他字段。</translation>
    </message>
    <message>
      <source>{file} seems to be cut off: its last line, {line}, has too few cells. Copy it again, or complete that line.</source>
      <translation>{file} 似乎被截断：最后一行（第 {line} 行）的单元格过少。请重新复制，或补全该行。</translation>
    </message>
    <message>
      <source>{file} will be a GeoPackage. End its name in .gpkg.</source>
      <translation>{file} 将是 GeoPackage。文件名请以 .gpkg 结尾。</translation>
    </message>
    <message>
      <source>{file} will be a NumPy archive. End its name in .npz.</source>
      <translation>{file} 将是 NumPy 存档。文件名请以 .npz 结尾。</translation>
    </message>
    <message>
      <source>{file}, feature {line}: "{value}" in the field "{column}" {cause}</source>
      <translation>{file}，第 {line} 个要素：字段“{column}”中的“{value}”{cause}</translation>
    </message>
    <message>
      <source>{file}, line {line}: "{column}" is empty. Each row gives what it takes to get from its station to the next row's, and only the last may be empty.</source>
      <translation>{file}，第 {line} 行：“{column}”为空。每行应给出从本站到下一行补能站的消耗量，只有最后一行可以为空。</translation>
    </message>
    <message>
      <source>{file}, line {line}: "{value}" in the column "{column}" is not a longitude and a latitude. Write it like 116.40,39.91, or add the columns lon and lat.</source>
      <translation>{file}，第 {line} 行：“{column}”列中的“{value}”不是经纬度。请写成 116.40,39.91 的形式，或添加 lon 和 lat 两列。</translation>
    </message>
    <message>
      <source>{file}, line {line}: "{value}" in the column "{column}" {cause}</source>
      <translation>{file}，第 {line} 行：“{column}”列中的“{value}”{cause}</translation>
    </message>
    <message>
      <source>{file}, line {line}: "{value}" is not a WKT geometry. Correct it or leave it empty.</source>
      <translation>{file}，第 {line} 行：“{value}”不是 WKT 几何。请更正或留空。</translation>
    </message>
    <message>
      <source>{file}, line {line}: a NUL character shows that the file is damaged or is not text. Remove it, or save the table again as CSV or as .xlsx.</source>
      <translation>{file} 第 {line} 行：NUL 字符表明文件已损坏或不是文本。请删除该字符，或将表格重新保存为 CSV 或 .xlsx。</translation>
    </message>
    <message>
      <source>{file}, line {line}: a quote is never closed, or the file is cut off. Correct it.</source>
      <translation>{file}，第 {line} 行：引号未闭合，或文件被截断。请更正。</translation>
    </message>
    <message>
      <source>{file}, line {line}: the geometry is cut off or is not WKT. Correct it, or export it again.</source>
      <translation>{file} 第 {line} 行：几何被截断或不是 WKT。请更正或重新导出。</translation>
    </message>
    <message>
      <source>{file}, line {line}: there are more cells than column names. Put quotes around values that hold the separator, such as numbers with a decimal comma.</source>
      <translation>{file}，第 {line} 行：单元格多于列名。请给含分隔符的值（如以逗号作小数点的数字）加上引号。</translation>
    </message>
    <message>
      <source>{file}, line {line}: this row may be the sum of those above, or one of them. Remove it, or give it a name.</source>
      <translation>{file}，第 {line} 行：此行可能是以上各行的合计，也可能是普通的一行。请删除此行，或为其填写名称。</translation>
    </message>
    <message>
      <source>{file}, line {line}: two columns are called "{column}". Rename or remove one.</source>
      <translation>{file}，第 {line} 行：有两列都叫“{column}”。请重命名或删除其中一列。</translation>
    </message>
    <message>
      <source>{file}, line {line}: {column} "{value}" {cause}. Correct it, or export the feed again.</source>
      <translation>{file} 第 {line} 行：{column}“{value}”{cause}。请更正，或重新导出数据。</translation>
    </message>
    <message>
      <source>{file}, line {line}: {x:.10g}, {y:.10g} is not a longitude and a latitude. Correct it.</source>
      <translation>{file}，第 {line} 行：{x:.10g}, {y:.10g} 不是经纬度。请更正。</translation>
    </message>
    <message>
      <source>{file}, {row}: "{column}" is blank or repeats an id. Correct it, or choose another id field.</source>
      <translation>{file}，{row}：“{column}”为空或编号重复。请更正，或选择其他编号字段。</translation>
    </message>
    <message>
      <source>{file}, {row}: "{column}" must hold the whole number of passengers. Correct it.</source>
      <translation>{file}，{row}：“{column}”必须是整数乘客数。请更正。</translation>
    </message>
    <message>
      <source>{file}, {row}: "{value}" in "{column}" is not a clear time. Write it like 07:30.</source>
      <translation>{file}，{row}：“{column}”中的“{value}”不是明确的时间。请写成 07:30 的形式。</translation>
    </message>
    <message>
      <source>{file}, {row}: the time window ends before it begins. Correct it.</source>
      <translation>{file}，{row}：时间窗的结束早于开始。请更正。</translation>
    </message>
    <message>
      <source>{file}: choose the field that holds the count from: {fields}; or say that none does.</source>
      <translation>{file}：请从以下字段中选择数量字段：{fields}；或指明没有该字段。</translation>
    </message>
    <message>
      <source>{file}: choose the field that holds the zones' numbers from: {fields}.</source>
      <translation>{file}：请从以下字段中选择小区编号字段：{fields}。</translation>
    </message>
    <message>
      <source>{file}: features skipped as they hold no line: {count}.</source>
      <translation>{file}：因不含线而跳过的要素：{count} 个。</translation>
    </message>
    <message>
      <source>{file}: give either a layer of it or the names of lines. Or filter the layer.</source>
      <translation>{file}：请在图层名和线路名称中只给出一种，或对图层进行筛选。</translation>
    </message>
    <message>
      <source>{file}: line {name} does not run on {date}. Choose another date.</source>
      <translation>{file}：线路 {name} 在 {date} 不运营。请选择其他日期。</translation>
    </message>
    <message>
      <source>{file}: no booking can be served. {reasons}</source>
      <translation>{file}：没有可服务的预约。{reasons}</translation>
    </message>
    <message>
      <source>{file}: no line runs here on {date}. Choose another date.</source>
      <translation>{file}：{date} 此处没有线路运营。请选择其他日期。</translation>
    </message>
    <message>
      <source>{file}: route {route} does not start and end along roads that this bus may drive. Use the roads, the vehicle and the road edits that it was planned with.</source>
      <translation>{file}：线路 {route} 的起终点不在该车可行驶的道路上。请使用规划该线路时的道路、车型和道路修改。</translation>
    </message>
    <message>
      <source>{file}: route {route} is not a line on the roads. Choose the routes of a plan.</source>
      <translation>{file}：线路 {route} 不是道路上的一条线。请选择规划结果中的线路。</translation>
    </message>
    <message>
      <source>{file}: the Overture rules in "{field}" are cut off or cannot be read. Use the segments as GeoJSON, GeoParquet or a GeoPackage, with each list of rules whole in one field.</source>
      <translation>{file}：“{field}”中的 Overture 规则被截断或无法读取。请使用 GeoJSON、GeoParquet 或 GeoPackage 格式的路段，并使每个规则列表完整地保存在一个字段中。</translation>
    </message>
    <message>
      <source>{file}: the bus access field "{field}" has unknown codes: {codes}. Use open, closed or an empty value, or choose another field.</source>
      <translation>{file}：公交通行字段“{field}”含有未知代码：{codes}。请使用 open、closed 或空值，或选择其他字段。</translation>
    </message>
    <message>
      <source>{file}: the field "{field}" is cut off or damaged, so one-way and access tags may be lost. Lines affected: {count}. A shapefile keeps only 254 characters: export the roads as a GeoPackage, or use the OpenStreetMap file.</source>
      <translation>{file}：字段“{field}”被截断或已损坏，单行和通行标签可能已丢失。受影响的线：{count}。Shapefile 只保留 254 个字符：请将道路导出为 GeoPackage，或使用 OpenStreetMap 文件。</translation>
    </message>
    <message>
      <source>{file}: the name of the field "{field}" is cut short, and could stand for any of {tags}. Export the roads as a GeoPackage, which keeps whole names, or use the OpenStreetMap file.</source>
      <translation>{file}：字段“{field}”的名称被截短，可能代表 {tags} 中的任何一个。请将道路导出为保留完整名称的 GeoPackage，或使用 OpenStreetMap 文件。</translation>
    </message>
    <message>
      <source>{file}: the one-way field "{field}" has codes that are unknown or ambiguous: {codes}. Map each to forward, backward, both or closed (on the command line: --oneway-code VALUE=MEANING), or choose another field.</source>
      <translation>{file}：单行字段“{field}”含有未知或有歧义的代码：{codes}。请将每个代码对应为 forward（正向）、backward（反向）、both（双向）或 closed（封闭）（命令行：--oneway-code VALUE=MEANING），或选择其他字段。</translation>
    </message>
    <message>
      <source>{file}: the road class field "{field}" has unknown classes: {codes}. Map each to motorway, expressway, arterial, secondary, local or closed (on the command line: --road-class VALUE=CLASS), or choose another field.</source>
      <translation>{file}：道路等级字段“{field}”含有未知的等级：{codes}。请将每个值对应为 motorway（高速公路）、expressway（快速路）、arterial（主干路）、secondary（次干路）、local（支路）或 closed（封闭）（命令行：--road-class VALUE=CLASS），或选择其他字段。</translation>
    </message>
    <message>
      <source>{file}: the width field "{field}" has values that are not widths: {codes}. Correct them, or choose another field.</source>
      <translation>{file}：宽度字段“{field}”含有不是宽度的值：{codes}。请更正，或选择其他字段。</translation>
    </message>
    <message>
      <source>{file}: today's service is that of {date}, a usual weekday of its newest timetable.</source>
      <translation>{file}：现状服务取 {date}，即其最新时刻表中的一个普通工作日。</translation>
    </message>
    <message>
      <source>{file}: today's service is that of {date}.</source>
      <translation>{file}：现状服务取 {date}。</translation>
    </message>
    <message>
      <source>{file}: {first} and {second} differ in their date or time zone. Plan one day at a time, and write its date one way.</source>
      <translation>{file}：{first} 与 {second} 的日期或时区不同。请每次只规划一天，并统一日期写法。</translation>
    </message>
    <message>
      <source>{file}: {name} cannot be kept. {fault}</source>
      <translation>{file}：无法保留 {name}。{fault}</translation>
    </message>
    <message>
      <source>{file}: {note}</source>
      <translation>{file}：{note}</translation>
    </message>
    <message>
      <source>{input}: a GTFS feed or OSM file, in place of a layer</source>
      <translation>{input}：GTFS 数据或 OSM 文件（代替图层）</translation>
    </message>
    <message>
      <source>{input}: choose either a layer or a file.</source>
      <translation>{input}：请在图层和文件中选择一种。</translation>
    </message>
    <message>
      <source>{input}: further files, one per line</source>
      <translation>{input}：其他文件，每行一个</translation>
    </message>
    <message>
      <source>{input}: the layer cannot be opened. Check its source.</source>
      <translation>{input}：无法打开图层。请检查其数据源。</translation>
    </message>
    <message>
      <source>{input}: the value is missing or not valid.</source>
      <translation>{input}：值缺失或无效。</translation>
    </message>
    <message>
      <source>{key} must be a section, written as [{key}].</source>
      <translation>{key} 必须是一个节，写作 [{key}]。</translation>
    </message>
    <message>
      <source>{key} must be true or false.</source>
      <translation>{key} 必须是 true 或 false。</translation>
    </message>
    <message>
      <source>{layer} has more than {limit:,} features. Filter it to the area of the plan.</source>
      <translation>{layer} 的要素超过 {limit:,} 个。请将其筛选到规划区域。</translation>
    </message>
    <message>
      <source>{length} of one-way road with no way in or no way out.</source>
      <translation>{length}单行道无法驶入或无法驶出。</translation>
    </message>
    <message>
      <source>{length} of road with no link to the main network.</source>
      <translation>{length}道路与主路网不连通。</translation>
    </message>
    <message>
      <source>{list} and {item}</source>
      <translation>{list}和{item}</translation>
    </message>
    <message>
      <source>{list}, {item}</source>
      <translation>{list}、{item}</translation>
    </message>
    <message>
      <source>{minutes} min</source>
      <translation>{minutes} 分钟</translation>
    </message>
    <message>
      <source>{mode}: bus with riders</source>
      <translation>{mode}：载客车辆</translation>
    </message>
    <message>
      <source>{mode}: empty bus</source>
      <translation>{mode}：空车</translation>
    </message>
    <message>
      <source>{mode}: {served} served, a wait of {wait}, {cost} per rider.</source>
      <translation>{mode}：服务率 {served}，候车 {wait}，每名乘客成本 {cost}。</translation>
    </message>
    <message>
      <source>{mode}: {served} served, a wait of {wait}, {riders} riders per bus hour.</source>
      <translation>{mode}：服务率 {served}，候车 {wait}，每车时 {riders} 名乘客。</translation>
    </message>
    <message>
      <source>{names} and {count:,} more</source>
      <translation>{names} 及其他 {count:,} 个</translation>
    </message>
    <message>
      <source>{name} (part {number})</source>
      <translation>{name}（第 {number} 段）</translation>
    </message>
    <message>
      <source>{name} follows no road. Draw it along the roads.</source>
      <translation>{name} 不沿任何道路。请沿道路绘制。</translation>
    </message>
    <message>
      <source>{name} has gaps of over {gap}, so it was read in parts: {count}.</source>
      <translation>{name} 有超过 {gap}的断口，因此分为 {count} 段读取。</translation>
    </message>
    <message>
      <source>{name} must be a number from {low:.10g} to {high:.10g}, not {value}.</source>
      <translation>{name}必须是 {low:.10g} 至 {high:.10g} 之间的数，而不是 {value}。</translation>
    </message>
    <message>
      <source>{name} must be a whole number, not {value}.</source>
      <translation>{name}必须是整数，而不是 {value}。</translation>
    </message>
    <message>
      <source>{name} must be a {kind}.</source>
      <translation>{name} 必须是 {kind}。</translation>
    </message>
    <message>
      <source>{name} must be one of {choices}, not {value!r}.</source>
      <translation>{name}必须是 {choices} 之一，而不是 {value!r}。</translation>
    </message>
    <message>
      <source>{name} needs {count} buses, which is more than the {buses} of the budget.</source>
      <translation>{name} 需要 {count} 辆车，超过了预算的 {buses} 辆。</translation>
    </message>
    <message>
      <source>{name} station</source>
      <translation>{name}站</translation>
    </message>
    <message>
      <source>{name}: all {count} routes</source>
      <translation>{name}：全部 {count} 条线路</translation>
    </message>
    <message>
      <source>{name}: gaps in the line that were closed along the roads: {count}.</source>
      <translation>{name}：已沿道路补齐的线路断口：{count} 处。</translation>
    </message>
    <message>
      <source>{name}: the file holds only a part of this line.</source>
      <translation>{name}：文件只包含该线路的一部分。</translation>
    </message>
    <message>
      <source>{package} (does not load)</source>
      <translation>{package}（无法加载）</translation>
    </message>
    <message>
      <source>{package} (missing)</source>
      <translation>{package}（缺失）</translation>
    </message>
    <message>
      <source>{package} could not be installed from here.</source>
      <translation>无法从这里安装 {package}。</translation>
    </message>
    <message>
      <source>{package} is installed.</source>
      <translation>{package} 已安装。</translation>
    </message>
    <message>
      <source>{package} {found} (needs {needed})</source>
      <translation>{package} {found}（需要 {needed}）</translation>
    </message>
    <message>
      <source>{path}: Q-learning's gap to Dijkstra's way is {gap:.2f}%.</source>
      <translation>{path}：Q 学习与 Dijkstra 路径的差距为 {gap:.2f}%。</translation>
    </message>
    <message>
      <source>{path}: there is no route that this bus may legally drive. The two ends lie on separate parts of the network, or one-way streets, banned turns or closed roads cut one off. Move an end, open a road or choose a smaller vehicle.</source>
      <translation>{path}：没有该车可合法行驶的路径。两端位于互不连通的路网上，或被单行道、禁止转向、封闭道路隔断。请移动端点、开放道路或选用更小的车型。</translation>
    </message>
    <message>
      <source>{road} and {other} cross without a junction, so buses cannot turn here.</source>
      <translation>{road} 与 {other} 相交但没有交叉口，公交车无法在此转向。</translation>
    </message>
    <message>
      <source>{road} ends {distance} from {other} without joining it.</source>
      <translation>{road} 的端点距 {other} {distance}，未与其连接。</translation>
    </message>
    <message>
      <source>{route} (today)</source>
      <translation>{route}（现状）</translation>
    </message>
    <message>
      <source>{route} has no opposite direction: one-way streets allow none that is like it.</source>
      <translation>{route} 没有反向线路：受单行道限制，找不到与之相似的走法。</translation>
    </message>
    <message>
      <source>{route} lost a stop that you set.</source>
      <translation>{route} 失去了一个您设置的站点。</translation>
    </message>
    <message>
      <source>{route} now goes another way.</source>
      <translation>{route} 已改走其他道路。</translation>
    </message>
    <message>
      <source>{route}, copy</source>
      <translation>{route}，副本</translation>
    </message>
    <message>
      <source>{route}, does not return</source>
      <translation>{route}，未返回场站</translation>
    </message>
    <message>
      <source>{route}, opposite</source>
      <translation>{route}，反向</translation>
    </message>
    <message>
      <source>{route}, same as {other}</source>
      <translation>{route}，与 {other} 相同</translation>
    </message>
    <message>
      <source>{route}: its opposite direction is longer, so its buses come less often than you asked.</source>
      <translation>{route}：其反向线路更长，因此发车间隔比您要求的大。</translation>
    </message>
    <message>
      <source>{route}: its opposite direction is over the budget, because of one-way streets.</source>
      <translation>{route}：受单行道影响，其反向线路超出预算。</translation>
    </message>
    <message>
      <source>{route}: learning reached its episode limit before it converged.</source>
      <translation>{route}：学习在收敛前已达到回合上限。</translation>
    </message>
    <message>
      <source>{route}: no places with any weight lie near the roads in reach, so none shaped it.</source>
      <translation>{route}：可达道路附近没有带权重的兴趣点，因此线路未受兴趣点影响。</translation>
    </message>
    <message>
      <source>{route}: no route within the budget saves anybody time.</source>
      <translation>{route}：预算内没有任何线路能为人节省时间。</translation>
    </message>
    <message>
      <source>{route}: none</source>
      <translation>{route}：无</translation>
    </message>
    <message>
      <source>{route}: proven to be the best there is.</source>
      <translation>{route}：已证明为最优。</translation>
    </message>
    <message>
      <source>{route}: the exact solver ran out of time. A better route may score {gap:.3f} more.</source>
      <translation>{route}：精确求解器已超时。更优线路的得分可能高出 {gap:.3f}。</translation>
    </message>
    <message>
      <source>{route}: the paper's walk is {length} long, which is past the budget.</source>
      <translation>{route}：论文方法的路径长 {length}，超出预算。</translation>
    </message>
    <message>
      <source>{route}: the paper's walk ran out of new segments before it got back.</source>
      <translation>{route}：论文方法的行走在返回之前已无新路段可走。</translation>
    </message>
    <message>
      <source>{route}: {length}, buses {buses}. {figure}: {value}.</source>
      <translation>{route}：{length}，车辆 {buses}。{figure}：{value}。</translation>
    </message>
    <message>
      <source>{route}: {reason}</source>
      <translation>{route}：{reason}</translation>
    </message>
    <message>
      <source>{run}, edited</source>
      <translation>{run}（已编辑）</translation>
    </message>
    <message>
      <source>{scheme}, in all</source>
      <translation>{scheme}，合计</translation>
    </message>
    <message>
      <source>{scheme}: Q-value</source>
      <translation>{scheme}：Q 值</translation>
    </message>
    <message>
      <source>{scheme}: reward</source>
      <translation>{scheme}：奖励</translation>
    </message>
    <message>
      <source>{scheme}: the Q-table had not settled by episode {episode}. Raise the episode limit.</source>
      <translation>{scheme}：Q 表到第 {episode} 回合仍未收敛。请提高回合上限。</translation>
    </message>
    <message>
      <source>{scheme}: the Q-table settled by episode {episode}.</source>
      <translation>{scheme}：Q 表在第 {episode} 回合收敛。</translation>
    </message>
    <message>
      <source>{scheme}: the parts of the score. Scores compare only within one scheme and one budget.</source>
      <translation>{scheme}：得分的构成。得分仅在同一方案、同一预算下可比。</translation>
    </message>
    <message>
      <source>{served} of {total}</source>
      <translation>{served} / {total}</translation>
    </message>
    <message>
      <source>{server} gave up on this area ({cause}). Choose a smaller area or another server.</source>
      <translation>{server} 放弃处理该区域（{cause}）。请缩小区域或选择其他服务器。</translation>
    </message>
    <message>
      <source>{server} has no roads in this area. Choose an area with streets, or a server that covers it.</source>
      <translation>{server} 在该区域没有道路。请选择有街道的区域，或覆盖该区域的服务器。</translation>
    </message>
    <message>
      <source>{server} refused the download (HTTP status {status}). Check the server's address, or choose another server.</source>
      <translation>{server} 拒绝了下载（HTTP 状态 {status}）。请检查服务器地址，或选择其他服务器。</translation>
    </message>
    <message>
      <source>{setting} ({example}, one per line)</source>
      <translation>{setting}（{example}，每行一个）</translation>
    </message>
    <message>
      <source>{side}, as set.</source>
      <translation>{side}（按设置）。</translation>
    </message>
    <message>
      <source>{side}, as the dual carriageways show.</source>
      <translation>{side}（据分幅道路判断）。</translation>
    </message>
    <message>
      <source>{side}, as the roundabouts show.</source>
      <translation>{side}（据环岛判断）。</translation>
    </message>
    <message>
      <source>{side}: assumed, as the roads do not show it. Set the driving side if that is wrong.</source>
      <translation>{side}：道路未显示通行方向，此为假定。如有误，请设置通行方向。</translation>
    </message>
    <message>
      <source>{source} does not overlap the roads. Check its CRS, and that longitude comes before latitude.</source>
      <translation>{source} 与道路不重叠。请检查其坐标系，并确认经度在纬度之前。</translation>
    </message>
    <message>
      <source>{source} is not at hand, so the places that the plan holds were used.</source>
      <translation>找不到 {source}，因此使用了方案中保存的地点。</translation>
    </message>
    <message>
      <source>{source} is not stored in the plan. Give that layer again.</source>
      <translation>{source} 未保存在方案中。请重新指定该图层。</translation>
    </message>
    <message>
      <source>{source}: draw each banned turn as a line, from the road before it to the road after it.</source>
      <translation>{source}：请把每个禁止转向画成一条线，从转向前的道路画到转向后的道路。</translation>
    </message>
    <message>
      <source>{spot} does not overlap the roads. Give it as longitude and latitude, in degrees.</source>
      <translation>{spot}与道路不重叠。请以度为单位给出经度和纬度。</translation>
    </message>
    <message>
      <source>{spot} does not overlap the roads: it is {distance} from them. The likely cause is a wrong CRS on the roads, such as another UTM zone, or a missing minus sign.</source>
      <translation>{spot}与道路不重叠：相距 {distance}。可能的原因是道路的坐标参照系有误（例如用了别的 UTM 分带），或漏了负号。</translation>
    </message>
    <message>
      <source>{spot} does not overlap the roads: latitude and longitude look swapped. Give the longitude first.</source>
      <translation>{spot}与道路不重叠：经纬度似乎写反了。请先写经度。</translation>
    </message>
    <message>
      <source>{spot} has no road that a bus can both leave and come back to. A bus never reverses, so the roads must hold a loop: check their one-way codes and joins, or choose a smaller vehicle.</source>
      <translation>{spot}附近没有公交车既能驶出又能驶回的道路。公交车不倒车，路网中必须有环路：请检查单行代码和道路连接，或选用更小的车型。</translation>
    </message>
    <message>
      <source>{spot} is {distance} from the nearest road that a bus can use, and the limit is {limit}. Move it nearer to a road, or raise the snapping distance.</source>
      <translation>{spot}距最近的公交可用道路 {distance}，上限为 {limit}。请将其移近道路，或增大捕捉距离。</translation>
    </message>
    <message>
      <source>{spot} was moved {distance} onto the road.</source>
      <translation>{spot}已移动 {distance}至道路上。</translation>
    </message>
    <message>
      <source>{start}–{end} every {headway:g} min</source>
      <translation>{start}–{end} 每 {headway:g} 分钟</translation>
    </message>
    <message>
      <source>{stop} (arrives)</source>
      <translation>{stop}（到达）</translation>
    </message>
    <message>
      <source>{stop} (existing)</source>
      <translation>{stop}（现有）</translation>
    </message>
    <message>
      <source>{street} is a dead end, with no place for a bus to turn.</source>
      <translation>{street} 是断头路，没有可供公交车掉头的地方。</translation>
    </message>
    <message>
      <source>{street} is a service road, with no permission for buses.</source>
      <translation>{street} 是内部道路，未允许公交车通行。</translation>
    </message>
    <message>
      <source>{street} is closed or avoided in this plan.</source>
      <translation>{street} 在本方案中已封闭或被避让。</translation>
    </message>
    <message>
      <source>{street} is closed to buses.</source>
      <translation>{street} 禁止公交车通行。</translation>
    </message>
    <message>
      <source>{street} is for vehicles up to {size} long.</source>
      <translation>{street} 仅限车长 {size}以内的车辆通行。</translation>
    </message>
    <message>
      <source>{street} is one-way, with no legal way both in and out.</source>
      <translation>{street} 是单行道，无法合法地驶入并驶出。</translation>
    </message>
    <message>
      <source>{street} is too low: the limit is {size}.</source>
      <translation>{street} 净空不足：限高 {size}。</translation>
    </message>
    <message>
      <source>{street} is too narrow: the limit is {size}.</source>
      <translation>{street} 过窄：限宽 {size}。</translation>
    </message>
    <message>
      <source>{street} is too weak: the limit is {limit:g} t an axle.</source>
      <translation>{street} 承重不足：限轴重 {limit:g} 吨。</translation>
    </message>
    <message>
      <source>{street} is too weak: the limit is {limit:g} t.</source>
      <translation>{street} 承重不足：限重 {limit:g} 吨。</translation>
    </message>
    <message>
      <source>{street}: a barrier, or a size limit, stops this vehicle.</source>
      <translation>{street}：路障或尺寸限制使该车辆无法通过。</translation>
    </message>
    <message>
      <source>{street}: one-way streets and banned turns leave no legal way through here.</source>
      <translation>{street}：受单行道和禁止转向限制，没有合法路径经过此处。</translation>
    </message>
    <message>
      <source>{street}: the turns into it or out of it are banned, or too sharp for this vehicle.</source>
      <translation>{street}：驶入或驶出的转向被禁止，或对该车辆而言过急。</translation>
    </message>
    <message>
      <source>{time}: pause</source>
      <translation>{time}：暂停</translation>
    </message>
    <message>
      <source>{value!r} is no time zone. Give a name such as Europe/Berlin or Asia/Shanghai.</source>
      <translation>{value!r} 不是时区。请给出 Europe/Berlin 或 Asia/Shanghai 这样的名称。</translation>
    </message>
    <message>
      <source>{value} /10k</source>
      <translation>{value} /万次</translation>
    </message>
  </context>
</TS>
