import "./forms.js";
import "./search.js";
import "./hits.js";
import "./guide.js";
import "./unread.js";
