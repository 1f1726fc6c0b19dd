// All that the simulator knows of language.

export const STOP_WORDS = `a about all also am an and any are as at be been both but by can could d did do does
each for from give given going had has have he her here him his how i if in into is it its just know let like
ll m many may me might much must my need no not now of on one or our out over please re right s she should so
some t tell than that the their them then there these they this those to too up us use using ve versus vs want
was we were what whats when where whether which who why will with would you your current currently again
unless otherwise only make turn
的 了 嗎 吗 呢 吧 是 在 和 與 与 跟 及 或 我 你 他 她 它 請 请 幫 帮 幫我 帮我 給 给 把 有 這 这 那 個 个 一下 如何 怎麼 怎么
怎樣 怎样 怎麼樣 怎么样 樣 样 什麼 什么 多少 請問 请问 現在 现在 目前 然後 然后 再 想 要 知道 告訴 告诉 到 從 从 會 会 成 就 也 如果 的話
謝謝 谢谢
の は が を に で と も か です ます て ください 教え どう`;

/** Verbs that name a tool without saying what it is about. Such a tool only reads. */
export const LOOKUP_VERBS = `get find fetch list look lookup search read check query show retrieve view load
查 查詢 查询 找 看`;

/** Words of one topic, a line each, so that "trading" finds `get_stock_price` and 天氣 finds `get_weather`. */
export const SYNONYMS = [
  'weather forecast temperature rain snow sunny umbrella wind hot cold warm 天氣 氣象 天气 天気 氣溫 气温 溫度 温度 下雨 幾度 날씨',
  'stock share ticker trading quote market equity 股價 股价 股票 株価',
  'price cost worth expensive cheap 價格 价格 價錢 値段',
  'time clock timezone hour 時間 时间 幾點 几点 時刻',
  'order purchase bought parcel package shipment delivery tracking 訂單 订单 包裹 注文',
  'refund reimburse 退款 退費 退貨 返金',
  'email mail message notify send 郵件 邮件 寄信 寄 通知 メール',
  'calendar meeting schedule event appointment agenda 行事曆 會議 会议 日程 予定',
  'calculate calculator compute math arithmetic sum add plus minus subtract multiply divide 計算 计算',
  'convert exchange currency conversion 匯率 汇率 換算 兌換',
  'translate translation 翻譯 翻译 翻訳',
  'flight fly plane airline 航班 機票 机票',
  'book reserve reservation 預訂 预订 訂位 予約',
  'distance far route directions 距離 路線',
  'restaurant eat dinner lunch food 餐廳 餐厅',
  'customer user client account contact profile 客戶 客户 使用者 用户',
  'inventory warehouse availability 庫存 库存 在庫',
  'file folder directory 檔案 文件 資料夾 ファイル',
  'delete remove erase cancel 刪除 删除 取消 削除',
  'create new 建立 新增 创建 作成',
  'update change edit modify rename fix 更新 修改',
  'news latest recent headline 新聞 新闻 最新 ニュース',
  'web internet online google 網路 网络 搜尋 搜索 検索',
  'remember memory memorize recall preference 記住 记住 記得',
  'database sql table row 資料庫 数据库',
  'ticket issue bug 工單',
  'task todo remind reminder 待辦 提醒',
  'recipe cook ingredient 食譜',
  'define definition mean meaning dictionary 意思',
  'light lamp 燈 開燈 關燈',
];

/** Names for one thing, so that a result's `lat` can fill `latitude`. */
export const ALIASES = [
  ['latitude', 'lat'],
  ['longitude', 'lon', 'lng'],
  ['amount', 'total', 'price'],
];
