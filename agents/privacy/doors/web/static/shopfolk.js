import "./forms.js";
import "./search.js";
import "./hits.js";
import "./unread.js";
